# The backend Secret comes from AWS Secrets Manager, read with the instance's own role.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  cloudIdentity:
    eks:
      clusterName: production
      roleArn: arn:aws:iam::111122223333:role/materialize
  backendSecretProvider:
    provider: aws
    parameters:
      usePodIdentity: "true"
      objects: |
        - {objectName: materialize-metadata, objectType: secretsmanager}
        - {objectName: materialize-persist, objectType: secretsmanager}
        - {objectName: materialize-license, objectType: secretsmanager}
    keys:
      metadata_backend_url: materialize-metadata
      persist_backend_url: materialize-persist
      license_key: materialize-license
