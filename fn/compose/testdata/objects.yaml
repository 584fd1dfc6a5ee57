---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    materialize.cloud/force: 00000000-0000-0000-0000-000000000000
    materialize.cloud/generation: "1"
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-environmentd-1
  namespace: ns
spec:
  replicas: 1
  selector:
    matchLabels:
      materialize.cloud/name: mz0123456789-environmentd-1
  serviceName: mz0123456789-environmentd
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
        karpenter.sh/do-not-evict: "true"
        materialize.cloud/generation: "1"
        materialize.prometheus.io/mz_compute_path: /metrics/mz_compute
        materialize.prometheus.io/mz_frontier_path: /metrics/mz_frontier
        materialize.prometheus.io/mz_storage_path: /metrics/mz_storage
        materialize.prometheus.io/mz_usage_path: /metrics/mz_usage
        prometheus.io/path: /metrics
        prometheus.io/port: "6878"
        prometheus.io/scheme: http
        prometheus.io/scrape: "true"
      labels:
        app: environmentd
        app.kubernetes.io/managed-by: materialize-operator
        app.kubernetes.io/name: environmentd
        app.kubernetes.io/part-of: materialize
        materialize.cloud/app: environmentd
        materialize.cloud/mz-resource-id: "0123456789"
        materialize.cloud/name: mz0123456789-environmentd-1
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: ns
    spec:
      containers:
      - args:
        - --environment-id=local-kind-11111111-2222-3333-4444-555555555555-0
        - --clusterd-image=materialize/clusterd:v26.30.0
        - --cluster-replica-sizes={"25cc":{"cpu_exclusive":false,"cpu_limit":0.5,"credits_per_hour":"0.25","disk_limit":"0","is_cc":true,"memory_limit":"3881MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1},"mz_probe":{"cpu_exclusive":false,"cpu_limit":0.1,"credits_per_hour":"0.00","disk_limit":"0","is_cc":true,"memory_limit":"776MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1}}
        - --bootstrap-default-cluster-replica-size=25cc
        - --bootstrap-builtin-system-cluster-replica-size=25cc
        - --bootstrap-builtin-probe-cluster-replica-size=mz_probe
        - --bootstrap-builtin-support-cluster-replica-size=25cc
        - --bootstrap-builtin-catalog-server-cluster-replica-size=25cc
        - --bootstrap-builtin-analytics-cluster-replica-size=25cc
        - --bootstrap-builtin-system-cluster-replication-factor=0
        - --bootstrap-builtin-probe-cluster-replication-factor=0
        - --bootstrap-builtin-support-cluster-replication-factor=0
        - --bootstrap-builtin-analytics-cluster-replication-factor=0
        - --cors-allowed-origin=http://local.dev.materialize.com:3000
        - --cors-allowed-origin=http://local.mtrlz.com:3000
        - --cors-allowed-origin=http://localhost:3000
        - --cors-allowed-origin=https://staging.console.materialize.com
        - --secrets-controller=kubernetes
        - --system-parameter-default=allowed_cluster_replica_sizes='25cc', 'mz_probe'
        - --system-parameter-default=cluster_enable_topology_spread=false
        - --system-parameter-default=enable_internal_statement_logging=true
        - --system-parameter-default=statement_logging_max_sample_rate=0.99
        - --persist-isolated-runtime-threads=-1
        - --orchestrator=kubernetes
        - --orchestrator-kubernetes-service-account=main
        - --orchestrator-kubernetes-image-pull-policy=if-not-present
        - --orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id=0123456789
        - --orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main
        - --orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace=ns
        - --orchestrator-kubernetes-name-prefix=mz0123456789-
        - --log-format=json
        - --opentelemetry-resource=organization_id=11111111-2222-3333-4444-555555555555
        - --opentelemetry-resource=environment_name=main
        - --tls-mode=require
        - --tls-cert=/etc/materialized/tls.crt
        - --tls-key=/etc/materialized/tls.key
        - --orchestrator-kubernetes-service-fs-group=999
        - --persist-pubsub-url=http://mz0123456789-persist-pubsub-1:6879
        - --internal-persist-pubsub-listen-addr=0.0.0.0:6879
        - --deploy-generation=1
        - --internal-console-redirect-url=https://console.materialize.com
        - --orchestrator-kubernetes-disable-pod-metrics-collection
        - --orchestrator-kubernetes-enable-prometheus-scrape-annotations
        - --listeners-config-path=/listeners/listeners.json
        - --system-parameter-default=enable_password_auth=true
        env:
        - name: MZ_METADATA_BACKEND_URL
          valueFrom:
            secretKeyRef:
              key: metadata_backend_url
              name: backend
              optional: false
        - name: MZ_PERSIST_BLOB_URL
          valueFrom:
            secretKeyRef:
              key: persist_backend_url
              name: backend
              optional: false
        - name: AWS_REGION
          value: kind
        - name: MZ_LICENSE_KEY
          value: /license_key/license_key
        - name: MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM
          valueFrom:
            secretKeyRef:
              key: external_login_password_mz_system
              name: backend
              optional: false
        image: materialize/environmentd:v26.30.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 12
          initialDelaySeconds: 1
          periodSeconds: 10
          tcpSocket:
            port: 6875
        name: environmentd
        ports:
        - containerPort: 6875
          name: sql
          protocol: TCP
        - containerPort: 6877
          name: internal-sql
          protocol: TCP
        - containerPort: 6876
          name: http
          protocol: TCP
        - containerPort: 6878
          name: internal-http
          protocol: TCP
        - containerPort: 6879
          name: persist-pubsub
          protocol: TCP
        readinessProbe:
          failureThreshold: 12
          periodSeconds: 1
          tcpSocket:
            port: 6875
        resources:
          limits:
            memory: 4Gi
          requests:
            cpu: "1"
            memory: 4095Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/materialized
          name: certificate
          readOnly: true
        - mountPath: /license_key
          name: license-key
          readOnly: true
        - mountPath: /listeners
          name: listeners-configmap
          readOnly: true
      securityContext:
        fsGroup: 999
        runAsGroup: 999
        runAsUser: 999
      serviceAccountName: main
      terminationGracePeriodSeconds: 0
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
        tolerationSeconds: 30
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
        tolerationSeconds: 30
      volumes:
      - name: certificate
        secret:
          defaultMode: 256
          optional: false
          secretName: mz0123456789-environmentd-tls
      - name: license-key
        secret:
          defaultMode: 256
          items:
          - key: license_key
            path: license_key
          optional: false
          secretName: backend
      - configMap:
          defaultMode: 256
          items:
          - key: listeners.json
            path: listeners.json
          name: mz0123456789-listeners-1
          optional: false
        name: listeners-configmap
  updateStrategy:
    type: OnDelete
status:
  availableReplicas: 0
  replicas: 0
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-environmentd-1
  namespace: ns
spec:
  ports:
  - name: sql
    port: 6875
    protocol: TCP
    targetPort: 6875
  - name: https
    port: 6876
    protocol: TCP
    targetPort: 6876
  - name: internal-sql
    port: 6877
    protocol: TCP
    targetPort: 6877
  - name: internal-http
    port: 6878
    protocol: TCP
    targetPort: 6878
  publishNotReadyAddresses: true
  selector:
    materialize.cloud/name: mz0123456789-environmentd-1
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-persist-pubsub-1
  namespace: ns
spec:
  clusterIP: None
  ports:
  - name: grpc
    port: 6879
    protocol: TCP
    targetPort: 6879
  selector:
    materialize.cloud/name: mz0123456789-environmentd-1
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
data:
  listeners.json: '{"version":"0.147.0","sql":{"external":{"addr":"0.0.0.0:6875","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":true}},"http":{"external":{"addr":"0.0.0.0:6876","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":true,"routes":{"base":true,"webhook":true,"internal":true,"metrics":false,"profiling":true,"mcp_agent":true,"mcp_developer":true,"console_config":true}},"metrics":{"addr":"0.0.0.0:6878","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false,"routes":{"base":false,"webhook":false,"internal":false,"metrics":true,"profiling":false,"mcp_agent":false,"mcp_developer":false,"console_config":false}}}}'
kind: ConfigMap
metadata:
  annotations:
    materialize.cloud/generation: "1"
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-listeners-1
  namespace: ns
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/environment-id: 11111111-2222-3333-4444-555555555555
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-environmentd
  namespace: ns
spec:
  ports:
  - name: sql
    port: 6875
    protocol: TCP
    targetPort: 6875
  - name: https
    port: 6876
    protocol: TCP
    targetPort: 6876
  - name: internal-sql
    port: 6877
    protocol: TCP
    targetPort: 6877
  - name: internal-http
    port: 6878
    protocol: TCP
    targetPort: 6878
  selector:
    materialize.cloud/name: mz0123456789-environmentd-1
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-handoff-1-b1a0b8a7
  namespace: ns
spec:
  backoffLimit: 2147483647
  template:
    metadata:
      labels:
        app: job
        app.kubernetes.io/managed-by: materialize-operator
        app.kubernetes.io/name: job
        app.kubernetes.io/part-of: materialize
        materialize.cloud/app: job
        materialize.cloud/mz-resource-id: "0123456789"
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: ns
    spec:
      automountServiceAccountToken: true
      containers:
      - args:
        - handoff
        - --generation=1
        - --pod=mz0123456789-environmentd-1-0
        - --service=mz0123456789-environmentd
        - --select=mz0123456789-environmentd-1
        - --leader-url=https://mz0123456789-environmentd-1.ns.svc.cluster.local:6876
        - --password-file=/etc/materialize/password/external_login_password_mz_system
        - --trust-dir=/etc/materialize/trust
        - --server-name=mz0123456789-environmentd.ns.svc.cluster.local
        env:
        - name: JOB_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.labels['batch.kubernetes.io/job-name']
        - name: JOB_UID
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: GOMAXPROCS
          value: "1"
        image: job
        name: job
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/materialize/password
          name: password
          readOnly: true
        - mountPath: /etc/materialize/trust
          name: trust
          readOnly: true
      enableServiceLinks: false
      restartPolicy: OnFailure
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsUser: 65532
      serviceAccountName: mz0123456789-handoff
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
        tolerationSeconds: 30
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
        tolerationSeconds: 30
      volumes:
      - name: password
        secret:
          defaultMode: 256
          items:
          - key: external_login_password_mz_system
            path: external_login_password_mz_system
          optional: true
          secretName: backend
      - name: trust
        secret:
          defaultMode: 256
          items:
          - key: tls.crt
            path: tls.crt
          - key: ca.crt
            path: ca.crt
          optional: true
          secretName: mz0123456789-environmentd-tls
status: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: main
  namespace: ns
rules:
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  - pods
  - secrets
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
- apiGroups:
  - materialize.cloud
  resources:
  - vpcendpoints
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - metrics.k8s.io
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - custom.metrics.k8s.io
  resources:
  - persistentvolumeclaims/kubelet_volume_stats_used_bytes
  - persistentvolumeclaims/kubelet_volume_stats_capacity_bytes
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: main
  namespace: ns
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: main
subjects:
- kind: ServiceAccount
  name: main
  namespace: ns
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-handoff
  namespace: ns
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-handoff
  namespace: ns
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mz0123456789-handoff
subjects:
- kind: ServiceAccount
  name: mz0123456789-handoff
  namespace: ns
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: main
  namespace: ns
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-environmentd-external
  namespace: ns
spec:
  dnsNames:
  - mz0123456789-environmentd
  - mz0123456789-environmentd.ns.svc.cluster.local
  issuerRef:
    name: ca
  privateKey:
    algorithm: Ed25519
    encoding: PKCS8
    rotationPolicy: Always
  secretName: mz0123456789-environmentd-tls
  secretTemplate:
    labels:
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app: balancerd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: balancerd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: balancerd
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-balancerd-external
  namespace: ns
spec:
  dnsNames:
  - sql.example.com
  issuerRef:
    kind: ClusterIssuer
    name: public
  privateKey:
    algorithm: ECDSA
    encoding: PKCS8
    rotationPolicy: Always
    size: 256
  secretName: mz0123456789-balancerd-external-tls
  secretTemplate:
    labels:
      materialize.cloud/app: balancerd
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app: console
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: console
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: console
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-console-external
  namespace: ns
spec:
  dnsNames:
  - console.example.com
  issuerRef:
    kind: ClusterIssuer
    name: public
  privateKey:
    algorithm: ECDSA
    encoding: PKCS8
    rotationPolicy: Always
    size: 256
  secretName: mz0123456789-console-external-tls
  secretTemplate:
    labels:
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-environmentd-peers
  namespace: ns
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels:
          materialize.cloud/mz-resource-id: "0123456789"
  - from:
    - podSelector: {}
    ports:
    - port: 6875
      protocol: TCP
    - port: 6876
      protocol: TCP
  podSelector:
    matchLabels:
      materialize.cloud/app: environmentd
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
  policyTypes:
  - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app: environmentd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: environmentd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-clusterd-peers
  namespace: ns
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels:
          materialize.cloud/mz-resource-id: "0123456789"
  podSelector:
    matchExpressions:
    - key: materialize.cloud/app
      operator: NotIn
      values:
      - environmentd
      - balancerd
      - console
    matchLabels:
      materialize.cloud/mz-resource-id: "0123456789"
  policyTypes:
  - Ingress
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: balancerd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: balancerd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: balancerd
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-balancerd
  namespace: ns
spec:
  replicas: 2
  selector:
    matchLabels:
      app: balancerd
      materialize.cloud/app: balancerd
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/name: mz0123456789-balancerd
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        prometheus.io/path: /metrics
        prometheus.io/port: "8080"
        prometheus.io/scheme: http
        prometheus.io/scrape: "true"
      labels:
        app: balancerd
        app.kubernetes.io/managed-by: materialize-operator
        app.kubernetes.io/name: balancerd
        app.kubernetes.io/part-of: materialize
        materialize.cloud/app: balancerd
        materialize.cloud/mz-resource-id: "0123456789"
        materialize.cloud/name: mz0123456789-balancerd
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: ns
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - service
        - --pgwire-listen-addr=0.0.0.0:6875
        - --https-listen-addr=0.0.0.0:6876
        - --internal-http-listen-addr=0.0.0.0:8080
        - --https-resolver-template=mz0123456789-environmentd.ns.svc.cluster.local:6876
        - --static-resolver-addr=mz0123456789-environmentd.ns.svc.cluster.local:6875
        - --internal-tls
        - --tls-mode=require
        - --tls-cert=/etc/external_tls/tls.crt
        - --tls-key=/etc/external_tls/tls.key
        image: materialize/balancerd:v26.30.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /api/livez
            port: 8080
          initialDelaySeconds: 8
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        name: balancerd
        ports:
        - containerPort: 6875
          name: pgwire
          protocol: TCP
        - containerPort: 6876
          name: http
          protocol: TCP
        - containerPort: 8080
          name: internal-http
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /api/readyz
            port: 8080
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 500m
            memory: 256Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        startupProbe:
          failureThreshold: 20
          httpGet:
            path: /api/readyz
            port: 8080
          initialDelaySeconds: 3
          periodSeconds: 3
          successThreshold: 1
          timeoutSeconds: 1
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/external_tls
          name: external-certificate
          readOnly: true
      enableServiceLinks: false
      securityContext:
        fsGroup: 999
        runAsGroup: 999
        runAsUser: 999
      terminationGracePeriodSeconds: 610
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            materialize.cloud/name: mz0123456789-balancerd
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - name: external-certificate
        secret:
          defaultMode: 256
          optional: false
          secretName: mz0123456789-balancerd-external-tls
status: {}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: balancerd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: balancerd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: balancerd
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-balancerd
  namespace: ns
spec:
  clusterIP: None
  ports:
  - name: http
    port: 6876
    protocol: TCP
    targetPort: 6876
  - name: pgwire
    port: 6875
    protocol: TCP
    targetPort: 6875
  selector:
    materialize.cloud/name: mz0123456789-balancerd
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: balancerd
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: balancerd
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: balancerd
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-balancerd
  namespace: ns
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      materialize.cloud/name: mz0123456789-balancerd
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: console
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: console
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: console
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-console
  namespace: ns
spec:
  replicas: 2
  selector:
    matchLabels:
      app: console
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: "0123456789"
      materialize.cloud/name: mz0123456789-console
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: ns
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: console
        app.kubernetes.io/managed-by: materialize-operator
        app.kubernetes.io/name: console
        app.kubernetes.io/part-of: materialize
        materialize.cloud/app: console
        materialize.cloud/mz-resource-id: "0123456789"
        materialize.cloud/name: mz0123456789-console
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: ns
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: MZ_ENDPOINT
          value: https://mz0123456789-balancerd.ns.svc.cluster.local:6876
        - name: MZ_NGINX_LISTENER_CONFIG
          value: |-
            listen 8080 ssl;
            ssl_certificate /nginx/tls/tls.crt;
            ssl_certificate_key /nginx/tls/tls.key;
        image: materialize/console:v26.43.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /
            port: 8080
            scheme: HTTPS
          periodSeconds: 30
        name: console
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 1
          httpGet:
            path: /
            port: 8080
            scheme: HTTPS
          periodSeconds: 30
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 500m
            memory: 256Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        startupProbe:
          failureThreshold: 10
          httpGet:
            path: /
            port: 8080
            scheme: HTTPS
          periodSeconds: 1
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /usr/share/nginx/html/app-config
          name: app-config
          readOnly: true
        - mountPath: /nginx/tls
          name: external-certificate
          readOnly: true
      enableServiceLinks: false
      securityContext:
        fsGroup: 101
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            materialize.cloud/name: mz0123456789-console
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - configMap:
          defaultMode: 256
          items:
          - key: app-config.json
            path: app-config.json
          name: mz0123456789-console
          optional: false
        name: app-config
      - name: external-certificate
        secret:
          defaultMode: 256
          optional: false
          secretName: mz0123456789-console-external-tls
status: {}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: console
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: console
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: console
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-console
  namespace: ns
spec:
  clusterIP: None
  ports:
  - name: http
    port: 8080
    protocol: TCP
    targetPort: 8080
  selector:
    materialize.cloud/name: mz0123456789-console
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app: console
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: console
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: console
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-console
  namespace: ns
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      materialize.cloud/name: mz0123456789-console
  unhealthyPodEvictionPolicy: AlwaysAllow
status:
  currentHealthy: 0
  desiredHealthy: 0
  disruptionsAllowed: 0
  expectedPods: 0
---
apiVersion: v1
data:
  app-config.json: '{"version":"v26.43.0","auth":{"mode":"Password"},"balancerd_dns_names":["sql.example.com"]}'
kind: ConfigMap
metadata:
  labels:
    app: console
    app.kubernetes.io/managed-by: materialize-operator
    app.kubernetes.io/name: console
    app.kubernetes.io/part-of: materialize
    materialize.cloud/app: console
    materialize.cloud/mz-resource-id: "0123456789"
    materialize.cloud/organization-name: main
    materialize.cloud/organization-namespace: ns
  name: mz0123456789-console
  namespace: ns
