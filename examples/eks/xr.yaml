# EKS Pod Identity for the bucket, and a security group that the metadata database admits.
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
    securityGroupIds: [sg-0123456789abcdef0]
