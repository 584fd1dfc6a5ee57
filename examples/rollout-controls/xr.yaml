# An upgrade that must soak, pass a check and be approved, on a Saturday night.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  rolloutStrategy: ManuallyPromote
  rolloutRequestTimeout: 8h
  rolloutSoak: 30m
  rolloutWindow:
    schedule: "0 22 * * SAT"
    duration: 8h
    timeZone: Europe/Berlin
  rolloutChecks:
    - name: orders
      image: postgres:17
      command: [sh, -c, 'psql -h "$MZ_HOST" -p "$MZ_SQL_PORT" -U materialize -c "SELECT count(*) FROM orders"']
