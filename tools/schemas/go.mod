// These modules carry their makers' CRDs, against which tests check what the
// function composes. They are downloaded and never built, so do not tidy this file.
module github.com/function-materialize/function-materialize/tools/schemas

go 1.26.0

require (
	github.com/GoogleCloudPlatform/k8s-config-connector v1.163.0
	github.com/aws/amazon-vpc-resource-controller-k8s v1.7.20
	github.com/cert-manager/cert-manager v1.19.6
	sigs.k8s.io/secrets-store-csi-driver v1.6.0
)
