# A sidecar, a patient probe, placement for each component, and labels on every object.
apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  name: main
  namespace: materialize
spec:
  environmentdImageRef: materialize/environmentd:v26.43.0
  backendSecretName: materialize-backend
  imagePullSecrets:
    - name: mirror
  commonMetadata:
    labels: {example.com/cost-centre: data}
  environmentd:
    podTemplate:
      spec:
        nodeSelector: {pool: database}
        containers:
          - name: environmentd
            livenessProbe: {failureThreshold: 60}
        initContainers:
          - name: proxy
            image: registry.example.com/database-proxy:1.0
            restartPolicy: Always
  clusterd:
    nodeSelector: {pool: compute}
    tolerations:
      - {key: dedicated, value: compute, effect: NoSchedule}
    priorityClassName: database
  jobs:
    podTemplate:
      spec:
        priorityClassName: database
