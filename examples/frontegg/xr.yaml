# Clients log in through Frontegg.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Frontegg
  # environmentd reads its Frontegg flags from MZ_ variables too, so they can stay in a Secret.
  environmentd:
    podTemplate:
      spec:
        containers:
          - name: environmentd
            envFrom:
              - secretRef: {name: materialize-frontegg}
