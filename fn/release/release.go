// Package release reads a Materialize image reference: its version, what that
// version can do, its sibling images, and what it may be upgraded to.
package release

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
)

// A Release is an image whose version may be unknown, as with the tag "latest".
// An unknown version counts as the newest.
type Release struct {
	prefix, tag string
	pinned      bool
	version     *semver.Version
}

// Parse reads an image reference. statedVersion gives the version where the tag
// does not, and is required for a digest with no tag.
func Parse(image, statedVersion string) (Release, error) {
	if image == "" || strings.ContainsFunc(image, unicode.IsSpace) {
		return Release{}, fmt.Errorf("%q is not an image reference", image)
	}
	r := Of(image)
	if statedVersion == "" {
		if r.pinned && r.tag == "" {
			return Release{}, errors.New("an image with a digest and no tag needs its version in spec.environmentdVersion")
		}
		return r, nil
	}

	stated := parseVersion("v" + strings.TrimPrefix(statedVersion, "v"))
	switch {
	case stated == nil:
		return Release{}, fmt.Errorf("the stated version %q is not one such as v26.30.1", statedVersion)
	case r.version == nil:
		r.version = stated
	case !r.version.Equal(stated):
		return Release{}, fmt.Errorf("the tag %q and the stated version %q disagree", r.tag, statedVersion)
	}
	return r, nil
}

// Of reads a reference with no stated version. It keeps the operator's reading,
// which an image library would not: it takes tags with "+", and assumes no registry.
func Of(image string) Release {
	name, _, pinned := strings.Cut(image, "@")
	r := Release{prefix: "materialize", pinned: pinned}
	if slash := strings.LastIndex(name, "/"); slash >= 0 {
		r.prefix, name = name[:slash], name[slash+1:]
	}
	if colon := strings.LastIndex(name, ":"); colon >= 0 {
		r.tag = name[colon+1:]
	}
	r.version = parseVersion(r.tag)
	return r
}

// parseVersion returns nil for text that is no version. A tag cannot hold "+", so "--" stands for it.
func parseVersion(text string) *semver.Version {
	number, ok := strings.CutPrefix(text, "v")
	if !ok {
		return nil
	}
	version, err := semver.StrictNewVersion(strings.ReplaceAll(number, "--", "+"))
	if err != nil {
		return nil
	}
	return version
}

// Version returns the version, such as "v26.30.1", or "" when it is unknown.
func (r Release) Version() string {
	if r.version == nil {
		return ""
	}
	return "v" + r.version.String()
}

// Pinned reports whether the reference has a digest.
func (r Release) Pinned() bool { return r.pinned }

// Tag returns the tag that sibling images share.
func (r Release) Tag() string {
	return cmp.Or(r.tag, strings.ReplaceAll(r.Version(), "+", "--"), "latest")
}

// Sibling returns the image of another component of the same release.
func (r Release) Sibling(component string) string {
	return r.SiblingAt(component, r.Tag())
}

// SiblingAt returns the image of another component, from the same registry, at a tag of its own.
func (r Release) SiblingAt(component, tag string) string {
	return r.prefix + "/" + component + ":" + tag
}
