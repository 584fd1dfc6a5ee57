apiVersion: materialize.cloud/v1
kind: Materialize
metadata:
  creationTimestamp: "2027-01-01T00:00:00Z"
  generation: 3
  name: main
  namespace: prod
  resourceVersion: "7"
  uid: xr-uid
spec:
  authenticatorKind: Password
  backendSecretName: backend
  crossplane:
    resourceRefs:
    - kind: ConfigMap
      name: mz8cwb3mh8c1-console
    - kind: ConfigMap
      name: mz8cwb3mh8c1-environmentd-1-files-362fcaba
    - kind: ConfigMap
      name: mz8cwb3mh8c1-environmentd-2-files-362fcaba
    - kind: ConfigMap
      name: mz8cwb3mh8c1-listeners-1
    - kind: ConfigMap
      name: mz8cwb3mh8c1-listeners-2
    - kind: ConfigMap
      name: mz8cwb3mh8c1-setup-8b782252
    - kind: ConfigMap
      name: mz8cwb3mh8c1-snapshot-1
    - kind: ConfigMap
      name: mz8cwb3mh8c1-snapshot-2
    - kind: ConfigMap
      name: mz8cwb3mh8c1-system-params
    - kind: Deployment
      name: mz8cwb3mh8c1-balancerd
    - kind: Deployment
      name: mz8cwb3mh8c1-console
    - kind: Job
      name: mz8cwb3mh8c1-handoff-2-a6e4a74f
    - kind: Job
      name: mz8cwb3mh8c1-setup-ccc1939b
    - kind: NetworkPolicy
      name: mz8cwb3mh8c1-clusterd-peers
    - kind: NetworkPolicy
      name: mz8cwb3mh8c1-environmentd-peers
    - kind: PodDisruptionBudget
      name: mz8cwb3mh8c1-balancerd
    - kind: PodDisruptionBudget
      name: mz8cwb3mh8c1-console
    - kind: Role
      name: main
    - kind: Role
      name: mz8cwb3mh8c1-handoff
    - kind: RoleBinding
      name: main
    - kind: RoleBinding
      name: mz8cwb3mh8c1-handoff
    - kind: Secret
      name: mz8cwb3mh8c1-backend-pin
    - kind: Secret
      name: mz8cwb3mh8c1-system-password
    - kind: Secret
      name: mz8cwb3mh8c1-system-password-copy
    - kind: Service
      name: mz8cwb3mh8c1-balancerd
    - kind: Service
      name: mz8cwb3mh8c1-console
    - kind: Service
      name: mz8cwb3mh8c1-environmentd
    - kind: Service
      name: mz8cwb3mh8c1-environmentd-1
    - kind: Service
      name: mz8cwb3mh8c1-environmentd-2
    - kind: Service
      name: mz8cwb3mh8c1-persist-pubsub-1
    - kind: Service
      name: mz8cwb3mh8c1-persist-pubsub-2
    - kind: ServiceAccount
      name: main
    - kind: ServiceAccount
      name: mz8cwb3mh8c1-handoff
    - kind: StatefulSet
      name: mz8cwb3mh8c1-environmentd-1
    - kind: StatefulSet
      name: mz8cwb3mh8c1-environmentd-2
  environmentd:
    files:
      /etc/motd: hello
  environmentdImageRef: materialize/environmentd:v26.31.0
  generateSystemPassword: true
  rolloutStrategy: ManuallyPromote
  setup:
  - name: roles
    sql: CREATE ROLE app
  - name: tables
    sql: SELECT 1/0
  systemParameters:
    max_tables: 100
status:
  activeGeneration: 1
  candidateId: 2-231587a4
  completedSetup:
  - roles
  conditions:
  - reason: ReadyToPromote
    status: ""
    type: Uptodate
  - reason: Serving
    status: "True"
    type: Serving
  - reason: SetupFailed
    status: "True"
    type: Blocked
  endpoints:
    console: http://mz8cwb3mh8c1-console.prod.svc.cluster.local:8080
    http: http://mz8cwb3mh8c1-balancerd.prod.svc.cluster.local:6876
    sql: mz8cwb3mh8c1-balancerd.prod.svc.cluster.local:6875
  environmentId: c7541d30-6467-57a4-99bf-c5a5782c33c7
  lastCompletedRolloutEnvironmentdImageRef: materialize/environmentd:v26.30.0
  lastCompletedRolloutHash: 80b1571ba3e45f1661568b9a308b3182feda284f3707947e5b7d464398e5ab9a
  lastCompletedRolloutRequest: 00000000-0000-0000-0000-000000000000
  licenseExpiresAt: "2028-01-04T12:00:00Z"
  message: 'Script tables failed at statement 1: division by zero.'
  observedGeneration: 3
  pendingChanges:
  - 'StatefulSet mz8cwb3mh8c1-environmentd-1: containers[environmentd].args[--clusterd-image]
    changes'
  - 'StatefulSet mz8cwb3mh8c1-environmentd-1: containers[environmentd].image changes
    from materialize/environmentd:v26.30.0 to materialize/environmentd:v26.31.0'
  phase: ReadyToPromote
  reason: SetupFailed
  record:
    candidate:
      authenticator: Password
      backendSecret: backend
      boot: boot
      digest: 231587a4403af6d9dc8fe72931cbc803444954661e962bfda969505344500782
      hash: ba34cd4ff1a3d40d1fb00bbdf79c48369d9dc67f91d0f0844fc375dc5d97e2ae
      image: materialize/environmentd:v26.31.0
      number: 2
      passwordSecret: mz8cwb3mh8c1-system-password
      phase: ReadyToPromote
      readySince: "2027-01-04T12:00:00Z"
      serviceAccount: main
      startedAt: "2027-01-04T12:00:00Z"
      uses:
      - ConfigMap/mz8cwb3mh8c1-system-params
      - ServiceAccount/main
      version: v26.31.0
    format: 1
    highest: 2
    history:
    - finishedAt: "2027-01-04T12:00:00Z"
      generation: 1
      outcome: Promoted
      startedAt: "2027-01-04T12:00:00Z"
      to: v26.30.0
    identity:
      cloud: local
      environmentId: c7541d30-6467-57a4-99bf-c5a5782c33c7
      region: kind
      resourceId: 8cwb3mh8c1
    serving:
      authenticator: Password
      backendSecret: backend
      digest: ee4389a8ccbee8166bdaf78d19632255ffe6663d6f6c83941a6b86781001ce29
      hash: 80b1571ba3e45f1661568b9a308b3182feda284f3707947e5b7d464398e5ab9a
      image: materialize/environmentd:v26.30.0
      number: 1
      passwordSecret: mz8cwb3mh8c1-system-password
      serviceAccount: main
      uses:
      - ConfigMap/mz8cwb3mh8c1-system-params
      - ServiceAccount/main
      version: v26.30.0
  requestedRolloutHash: ba34cd4ff1a3d40d1fb00bbdf79c48369d9dc67f91d0f0844fc375dc5d97e2ae
  requestedVersion: v26.31.0
  resourceId: 8cwb3mh8c1
  resourcesHash: ee4389a8ccbee8166bdaf78d19632255ffe6663d6f6c83941a6b86781001ce29
  systemPasswordSecretName: mz8cwb3mh8c1-system-password
  version: v26.30.0
  warnings:
  - 'pods have scrape annotations, but no scraper is admitted: name one in spec.network.metrics'
