# GKE Workload Identity for the bucket.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  cloudIdentity:
    gke:
      serviceAccount: materialize@my-project.iam.gserviceaccount.com
