package compose

// ReservedFlags lets a test hold the XRD to the same list.
var ReservedFlags = reservedFlags
