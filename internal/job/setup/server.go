package setup

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/net/proxy"

	"github.com/function-materialize/function-materialize/internal/job/trust"
)

const connectTimeout = 30 * time.Second

// Server is where the scripts run.
type Server struct {
	Host         string `help:"The host of the instance's public Service." required:""`
	Port         uint16 `help:"The SQL port that admits mz_system."        required:""`
	PasswordFile string `help:"A file with mz_system's password."`
	TrustDir     string `help:"A directory with the server's tls.crt and perhaps ca.crt. Turns TLS on."`
	ServerName   string `help:"The name in the server's certificate, if it is not the host."`
}

// connect rereads the password and the certificates, which may have been rotated.
// It uses pgconn alone, since the rest of pgx would add megabytes to every Job.
func (s Server) connect(ctx context.Context) (*pgconn.PgConn, error) {
	// With sslmode=disable pgconn has no second way to try, so TLSConfig alone decides.
	config, err := pgconn.ParseConfig("user=mz_system dbname=materialize host=unset sslmode=disable application_name=function-materialize-setup")
	if err != nil {
		return nil, fmt.Errorf("cannot configure the connection: %w", err)
	}
	config.Host, config.Port, config.ConnectTimeout = s.Host, s.Port, connectTimeout
	if trust.Proxy("ALL_PROXY") != nil {
		config.DialFunc = proxy.Dial
		// Only the proxy may know the name.
		config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	}

	if s.PasswordFile != "" {
		password, err := os.ReadFile(s.PasswordFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read the password: %w", err)
		}
		config.Password = string(password)
	}
	if s.TrustDir != "" {
		certificates, err := trust.Read(s.TrustDir)
		if err != nil {
			return nil, fmt.Errorf("cannot read the instance's certificate: %w", err)
		}
		config.TLSConfig = &tls.Config{RootCAs: trust.Pool(certificates), ServerName: cmp.Or(s.ServerName, s.Host), MinVersion: tls.VersionTLS12}
	}
	return pgconn.ConnectConfig(ctx, config)
}
