# balancerd behind a load balancer and under an autoscaler, and the console ready for an Ingress.
# They appear once a generation leads: kubectl materialize render -f examples/front-ends
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Password
  balancerdExternalCertificateSpec:
    issuerRef: {name: public, kind: ClusterIssuer}
    dnsNames: [sql.example.com]
  balancerd:
    autoscaled: true
    strategy:
      rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    service:
      type: LoadBalancer
      loadBalancerSourceRanges: [192.168.0.0/16]
      annotations:
        external-dns.alpha.kubernetes.io/hostname: sql.example.com
  console:
    service:
      type: ClusterIP
