# TLS on every hop, with certificates from cert-manager.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Password
  internalCertificateSpec:
    issuerRef: {name: internal-ca}
  balancerdExternalCertificateSpec:
    issuerRef: {name: public, kind: ClusterIssuer}
    dnsNames: [sql.example.com]
  consoleExternalCertificateSpec:
    issuerRef: {name: public, kind: ClusterIssuer}
    dnsNames: [console.example.com]
    privateKeyAlgorithm: RSA
