apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: materialize
spec:
  compositeTypeRef:
    apiVersion: materialize.cloud/v1
    kind: Materialize
  mode: Pipeline
  pipeline:
    - step: materialize
      functionRef:
        name: function-materialize
      input:
        apiVersion: materialize.fn.crossplane.io/v1beta1
        kind: Settings
        operator:
          cloudProvider:
            type: aws
            region: eu-central-1
            providers:
              aws:
                accountID: "111122223333"
                iam:
                  roles:
                    environment: arn:aws:iam::111122223333:role/materialize
          clusters:
            sizes:
              6400cc: null
              25cc:
                selectors: {pool: small}
        console:
          enabled: false
        networkPolicies:
          enabled: true
          internal: {enabled: true}
          ingress: {enabled: true, cidrs: [10.0.0.0/8]}
          egress: {enabled: true}
        tls:
          defaultCertificateSpecs:
            internal:
              issuerRef: {name: internal-ca, kind: ClusterIssuer}
