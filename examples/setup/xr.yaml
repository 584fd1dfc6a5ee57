# A generated password, SQL that runs once, and a Secret for applications.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  authenticatorKind: Password
  generateSystemPassword: true
  connectionSecretName: materialize-connection
  setup:
    - name: schemas
      sql: |
        CREATE SCHEMA IF NOT EXISTS app;
        CREATE TABLE IF NOT EXISTS app.orders (id bigint, total numeric);
    # CREATE ROLE app LOGIN PASSWORD '...' belongs in a Secret.
    - name: logins
      secretKeyRef: {name: materialize-logins, key: logins.sql}
