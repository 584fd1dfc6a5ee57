package compose

// OptionalAPI is a kind that the instance needs and that not every cluster has.
type OptionalAPI struct {
	APIVersion, Kind string
	// For is what needs it, and Provider what to install.
	For, Provider string
}

// OptionalAPIs returns the third-party kinds among the instance's objects.
func (in *Instance) OptionalAPIs() []OptionalAPI {
	var apis []OptionalAPI
	if len(in.certificates()) > 0 {
		apis = append(apis, OptionalAPI{"cert-manager.io/v1", "Certificate", "TLS", "cert-manager"})
	}
	return append(apis, in.cloudAPIs()...)
}
