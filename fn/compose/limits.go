package compose

// Limits on what a spec holds inline, in bytes. The XRD limits the length of lists.
const (
	// MaxFilesSize is for the inline files of all components together.
	MaxFilesSize = 128 << 10
	// MaxTemplateSize is for each pod template's spec, as JSON.
	MaxTemplateSize = 64 << 10
	// MaxParametersSize is for the inline system parameters, as JSON.
	MaxParametersSize = 128 << 10
)
