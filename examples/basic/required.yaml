# The backend Secret. Its licence key is unsigned: the function reads it, and a
# real environmentd refuses it.
apiVersion: v1
kind: Secret
metadata:
  name: materialize-backend
  namespace: materialize
data:
  # postgres://materialize:example@postgres.databases:5432/materialize
  metadata_backend_url: cG9zdGdyZXM6Ly9tYXRlcmlhbGl6ZTpleGFtcGxlQHBvc3RncmVzLmRhdGFiYXNlczo1NDMyL21hdGVyaWFsaXpl
  # s3://example-bucket/main
  persist_backend_url: czM6Ly9leGFtcGxlLWJ1Y2tldC9tYWlu
  license_key: ZXlKaGJHY2lPaUp1YjI1bElpd2lkSGx3SWpvaVNsZFVJbjAuZXlKemRXSWlPaUpsZUdGdGNHeGxJaXdpWVhWa0lqb2lNREF3TURBd01EQXRNREF3TUMwd01EQXdMVEF3TURBdE1EQXdNREF3TURBd01EQXdJaXdpWlhod0lqbzBNVEF5TkRRME9EQXdmUS5ibTkwTFhOcFoyNWxaQQ==
  # example (read only by instances with passwords)
  external_login_password_mz_system: ZXhhbXBsZQ==
