package release

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// A Gate is the first version that has a feature. A flag from a later version stops the process.
type Gate struct{ since *semver.Version }

func since(version string) Gate { return Gate{semver.MustParse(version)} }

// The gates.
var (
	LicenseKey          = since("0.140.0-dev.0")
	LicenseChecksFlag   = since("0.143.0")
	ClusterdPlacement   = since("0.144.0")
	ListenersFile       = since("0.147.0-dev.0")
	PasswordLogin       = since("0.147.0-dev.0")
	LicenseAlways       = since("0.153.0")
	ClusterdAnnotations = since("0.154.0")
	SaslLogin           = since("0.159.0-dev.0")
	SystemParameterFile = since("26.1.0-dev.0")
	OidcLogin           = since("26.12.0-dev.0")
	RolesPerRoute       = since("26.32.0-dev.0")
	ClusterdPriority    = since("26.42.0-dev.0")
	BalancerdConfigFile = since("26.44.0-dev.0")
)

// String returns the release that a user needs, such as "v26.44".
func (g Gate) String() string { return fmt.Sprintf("v%d.%d", g.since.Major(), g.since.Minor()) }

// Has reports whether the release has a feature.
func (r Release) Has(g Gate) bool { return r.version == nil || !r.version.LessThan(g.since) }
