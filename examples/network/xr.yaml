# An instance that admits and reaches only what is named here.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Password
  network:
    policy: DenyByDefault
    sql:
      - namespaceSelector: {matchLabels: {team: orders}}
    console:
      - ipBlock: {cidr: 192.168.0.0/16}
    metrics:
      - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
    # kubectl get endpointslices -n default kubernetes
    apiServer:
      - ipBlock: {cidr: 10.0.0.0/28}
    # The bucket, and sources on the internet.
    publicEgress: true
    # The metadata database.
    egress:
      - to:
          - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: databases}}
        ports:
          - port: 5432
