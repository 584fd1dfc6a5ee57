package release

import "fmt"

// Materialize's numbering went from 0.164 to 26.0.
const firstYearMajor = 26

// CheckUpgrade says why one version cannot follow another. An unknown version,
// given as "", passes: environmentd makes its own check when it boots.
func CheckUpgrade(fromVersion, toVersion string) error {
	from, to := parseVersion(fromVersion), parseVersion(toVersion)
	if from == nil || to == nil {
		return nil
	}
	refuse := func(why string, args ...any) error {
		return fmt.Errorf("cannot go from %s to %s: %s", fromVersion, toVersion, fmt.Sprintf(why, args...))
	}

	switch {
	case to.LessThan(from):
		return refuse("Materialize cannot be downgraded")
	case from.Major() >= firstYearMajor && to.Major() > from.Major()+1:
		return refuse("upgrade to v%d first", from.Major()+1)
	case from.Major() > 0:
		return nil
	case to.Major() == firstYearMajor:
		if (from.Minor() == 147 && from.Patch() >= 20) || from.Minor() >= 164 {
			return nil
		}
		return refuse("upgrade to v0.147.20 or a later patch of it, or to v0.164, first")
	case to.Major() > 0:
		return refuse("upgrade to v26 first")
	case to.Minor() <= from.Minor()+1, from.Minor() == 130 && to.Minor() == 147:
		return nil
	default:
		return refuse("upgrade to v0.%d first", from.Minor()+1)
	}
}
