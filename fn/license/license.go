// Package license reads what the function needs from a Materialize licence key.
// It does not verify the key: environmentd does, at every boot.
package license

import (
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"
)

// Notice is how long before its expiry a key is warned of.
const Notice = 30 * 24 * time.Hour

// The errors never quote the key.
var (
	ErrEmpty    = errors.New("it is empty")
	ErrNotJWT   = errors.New("it is not a JSON Web Token")
	ErrAudience = errors.New("its audience is not one UUID")
)

// Key is the part of a licence key that is not secret.
type Key struct {
	// EnvironmentID is the environment that the key is for; empty for any.
	EnvironmentID string
	// ExpiresAt is zero when the key does not say.
	ExpiresAt time.Time
}

// Read parses a licence key.
func Read(text string) (Key, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Key{}, ErrEmpty
	}
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(text, &claims); err != nil {
		return Key{}, ErrNotJWT
	}
	if len(claims.Audience) != 1 {
		return Key{}, ErrAudience
	}
	audience, err := uuid.Parse(claims.Audience[0])
	if err != nil {
		return Key{}, ErrAudience
	}
	var key Key
	if audience != uuid.Nil {
		key.EnvironmentID = audience.String()
	}
	// A later time has no RFC 3339 form, and so no place in status.
	if claims.ExpiresAt != nil && claims.ExpiresAt.Year() <= 9998 && claims.ExpiresAt.Year() > 0 {
		key.ExpiresAt = claims.ExpiresAt.UTC()
	}
	return key, nil
}
