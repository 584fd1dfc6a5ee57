package environmentd

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/golang-jwt/jwt/v5"
)

// config is what a process reads, once, at start.
type config struct {
	version    *semver.Version
	flags      flags
	generation int64
	location   Location
	password   string
	listeners  []listener
	tls        *tls.Config
}

// flags holds every value given for each flag.
type flags map[string][]string

func (f flags) last(name string) string {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

var environmentID = regexp.MustCompile(`^(?:local|docker|mzcompose|cloudtest|aws|gcp|azure|generic)-[a-zA-Z0-9-]+-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})-\d{1,8}$`)

func readConfig(c *Container) (*config, error) {
	cfg := &config{version: ImageVersion(c.Image), password: c.Env["MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM"]}
	var err error
	if cfg.flags, err = parseFlags(c.Args, cfg.version); err != nil {
		return nil, err
	}
	if cfg.generation, err = strconv.ParseInt(cfg.flags.last("deploy-generation"), 10, 64); err != nil {
		return nil, fmt.Errorf("invalid --deploy-generation: %w", err)
	}
	id := environmentID.FindStringSubmatch(cfg.flags.last("environment-id"))
	if id == nil {
		return nil, fmt.Errorf("invalid --environment-id %q", cfg.flags.last("environment-id"))
	}
	cfg.location = Location{MetadataURL: c.Env["MZ_METADATA_BACKEND_URL"], BlobURL: c.Env["MZ_PERSIST_BLOB_URL"], EnvironmentID: id[1]}
	if cfg.location.MetadataURL == "" || cfg.location.BlobURL == "" {
		return nil, errors.New("MZ_METADATA_BACKEND_URL and MZ_PERSIST_BLOB_URL are required")
	}
	if err := errors.Join(checkSizes(cfg.flags), checkLicense(c, cfg.version)); err != nil {
		return nil, err
	}
	if cfg.listeners, err = readListeners(c, cfg); err != nil {
		return nil, fmt.Errorf("invalid listeners: %w", err)
	}
	if slices.ContainsFunc(cfg.listeners, func(l listener) bool { return l.tls }) {
		if cfg.tls, err = readTLS(c, cfg.flags); err != nil {
			return nil, fmt.Errorf("a listener has TLS on: %w", err)
		}
	}
	return cfg, nil
}

func parseFlags(args []string, version *semver.Version) (flags, error) {
	parsed := flags{}
	for len(args) > 0 {
		flag, value, hasValue := strings.Cut(args[0], "=")
		args = args[1:]
		name, isFlag := strings.CutPrefix(flag, "--")
		known, takesValue := options[name]
		if !takesValue {
			var isSwitch bool
			known, isSwitch = switches[name]
			isFlag = isFlag && isSwitch && !hasValue
		}
		if !isFlag || !known.has(version) {
			return nil, fmt.Errorf("unexpected argument %q", flag)
		}
		if takesValue && !hasValue {
			if len(args) == 0 {
				return nil, fmt.Errorf("%s needs a value", flag)
			}
			value, args = args[0], args[1:]
		}
		parsed[name] = append(parsed[name], value)
	}
	return parsed, nil
}

func checkSizes(f flags) error {
	var sizes map[string]json.RawMessage
	if err := json.Unmarshal([]byte(f.last("cluster-replica-sizes")), &sizes); err != nil {
		return fmt.Errorf("invalid --cluster-replica-sizes: %w", err)
	}
	for name := range f {
		if size := f.last(name); strings.HasSuffix(name, "-replica-size") && sizes[size] == nil {
			return fmt.Errorf("--%s names the unknown size %q", name, size)
		}
	}
	return nil
}

// checkLicense cannot check the signature: only Materialize can make one.
func checkLicense(c *Container, version *semver.Version) error {
	path := c.Env["MZ_LICENSE_KEY"]
	if path == "" && !licenseNeeded.has(version) {
		return nil
	}
	key, err := c.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the licence key: %w", err)
	}
	if _, _, err := jwt.NewParser().ParseUnverified(strings.TrimSpace(string(key)), jwt.MapClaims{}); err != nil {
		return fmt.Errorf("invalid licence key: %w", err)
	}
	return nil
}

func readTLS(c *Container, f flags) (*tls.Config, error) {
	if f.last("tls-mode") != "require" {
		return nil, errors.New("--tls-mode is not require")
	}
	cert, certErr := c.ReadFile(f.last("tls-cert"))
	key, keyErr := c.ReadFile(f.last("tls-key"))
	if err := errors.Join(certErr, keyErr); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}
