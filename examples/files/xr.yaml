# Inline files, which replace their pods, and system parameters, which apply live.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  systemParameters:
    max_connections: 1000
  console:
    files:
      /usr/share/nginx/html/robots.txt: |
        User-agent: *
        Disallow: /
  environmentd:
    files:
      /etc/gai.conf: |
        precedence ::ffff:0:0/96 100
