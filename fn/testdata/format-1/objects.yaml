configmap-mz8cwb3mh8c1-console:
  apiVersion: v1
  data:
    app-config.json: '{"version":"v26.43.0","auth":{"mode":"Password"}}'
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-console
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: console
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: console
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-console
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-console2
configmap-mz8cwb3mh8c1-environmentd-1-files-362fcaba:
  apiVersion: v1
  data:
    file-0: hello
  immutable: true
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-environmentd-1-files-362fcaba
      materialize.cloud/generation: "1"
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-1-files-362fcaba
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-environmentd-1-files-362fcaba2
configmap-mz8cwb3mh8c1-environmentd-2-files-362fcaba:
  apiVersion: v1
  data:
    file-0: hello
  immutable: true
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-environmentd-2-files-362fcaba
      materialize.cloud/generation: "2"
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-2-files-362fcaba
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-environmentd-2-files-362fcaba3
configmap-mz8cwb3mh8c1-listeners-1:
  apiVersion: v1
  data:
    listeners.json: '{"version":"0.147.0","sql":{"external":{"addr":"0.0.0.0:6875","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":false}},"http":{"external":{"addr":"0.0.0.0:6876","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":false,"routes":{"base":true,"webhook":true,"internal":true,"metrics":false,"profiling":true,"mcp_agent":true,"mcp_developer":true,"console_config":true}},"metrics":{"addr":"0.0.0.0:6878","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false,"routes":{"base":false,"webhook":false,"internal":false,"metrics":true,"profiling":false,"mcp_agent":false,"mcp_developer":false,"console_config":false}}}}'
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-listeners-1
      materialize.cloud/generation: "1"
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-listeners-1
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-listeners-12
configmap-mz8cwb3mh8c1-listeners-2:
  apiVersion: v1
  data:
    listeners.json: '{"version":"0.147.0","sql":{"external":{"addr":"0.0.0.0:6875","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":false}},"http":{"external":{"addr":"0.0.0.0:6876","authenticator_kind":"Password","allowed_roles":"NormalAndInternal","enable_tls":false,"routes":{"base":true,"webhook":true,"internal":true,"metrics":false,"profiling":true,"mcp_agent":true,"mcp_developer":true,"console_config":true}},"metrics":{"addr":"0.0.0.0:6878","authenticator_kind":"None","allowed_roles":"NormalAndInternal","enable_tls":false,"routes":{"base":false,"webhook":false,"internal":false,"metrics":true,"profiling":false,"mcp_agent":false,"mcp_developer":false,"console_config":false}}}}'
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-listeners-2
      materialize.cloud/generation: "2"
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-listeners-2
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-listeners-23
configmap-mz8cwb3mh8c1-setup-8b782252:
  apiVersion: v1
  data:
    roles: CREATE ROLE app
    tables: SELECT 1/0
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-setup-8b782252
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-setup-8b782252
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-setup-8b7822523
configmap-mz8cwb3mh8c1-snapshot-1:
  apiVersion: v1
  data:
    objects.json: '[{"kind":"StatefulSet","apiVersion":"apps/v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-1","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/force":"00000000-0000-0000-0000-000000000000","materialize.cloud/generation":"1"}},"spec":{"replicas":1,"selector":{"matchLabels":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-1"}},"template":{"metadata":{"labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/app":"environmentd","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/name":"mz8cwb3mh8c1-environmentd-1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"cluster-autoscaler.kubernetes.io/safe-to-evict":"false","karpenter.sh/do-not-disrupt":"true","karpenter.sh/do-not-evict":"true","materialize.cloud/generation":"1","materialize.prometheus.io/mz_compute_path":"/metrics/mz_compute","materialize.prometheus.io/mz_frontier_path":"/metrics/mz_frontier","materialize.prometheus.io/mz_storage_path":"/metrics/mz_storage","materialize.prometheus.io/mz_usage_path":"/metrics/mz_usage","prometheus.io/path":"/metrics","prometheus.io/port":"6878","prometheus.io/scheme":"http","prometheus.io/scrape":"true"}},"spec":{"volumes":[{"name":"system-params","configMap":{"name":"mz8cwb3mh8c1-system-params","defaultMode":256,"optional":true}},{"name":"license-key","secret":{"secretName":"backend","items":[{"key":"license_key","path":"license_key"}],"defaultMode":256,"optional":false}},{"name":"listeners-configmap","configMap":{"name":"mz8cwb3mh8c1-listeners-1","items":[{"key":"listeners.json","path":"listeners.json"}],"defaultMode":256,"optional":false}},{"name":"inline-files","configMap":{"name":"mz8cwb3mh8c1-environmentd-1-files-362fcaba","defaultMode":292,"optional":false}}],"containers":[{"name":"environmentd","image":"materialize/environmentd:v26.30.0","args":["--environment-id=local-kind-c7541d30-6467-57a4-99bf-c5a5782c33c7-0","--clusterd-image=materialize/clusterd:v26.30.0","--cluster-replica-sizes={\"100cc\":{\"cpu_exclusive\":true,\"cpu_limit\":2,\"credits_per_hour\":\"1\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"15525MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":2},\"1200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":24,\"credits_per_hour\":\"12\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"186301MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":24},\"1600cc\":{\"cpu_exclusive\":true,\"cpu_limit\":31,\"credits_per_hour\":\"16\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"240640MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":31},\"200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":4,\"credits_per_hour\":\"2\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"31050MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":4},\"25cc\":{\"cpu_exclusive\":false,\"cpu_limit\":0.5,\"credits_per_hour\":\"0.25\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"3881MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1},\"300cc\":{\"cpu_exclusive\":true,\"cpu_limit\":6,\"credits_per_hour\":\"3\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"46575MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":6},\"3200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":62,\"credits_per_hour\":\"32\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"481280MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":62},\"400cc\":{\"cpu_exclusive\":true,\"cpu_limit\":8,\"credits_per_hour\":\"4\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"62100MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":8},\"50cc\":{\"cpu_exclusive\":true,\"cpu_limit\":1,\"credits_per_hour\":\"0.5\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"7762MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1},\"600cc\":{\"cpu_exclusive\":true,\"cpu_limit\":12,\"credits_per_hour\":\"6\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"93150MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":12},\"6400cc\":{\"cpu_exclusive\":true,\"cpu_limit\":62,\"credits_per_hour\":\"64\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"481280MiB\",\"scale\":2,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":62},\"800cc\":{\"cpu_exclusive\":true,\"cpu_limit\":16,\"credits_per_hour\":\"8\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"124201MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":16},\"mz_probe\":{\"cpu_exclusive\":false,\"cpu_limit\":0.1,\"credits_per_hour\":\"0.00\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"776MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1}}","--bootstrap-default-cluster-replica-size=25cc","--bootstrap-builtin-system-cluster-replica-size=25cc","--bootstrap-builtin-probe-cluster-replica-size=mz_probe","--bootstrap-builtin-support-cluster-replica-size=25cc","--bootstrap-builtin-catalog-server-cluster-replica-size=25cc","--bootstrap-builtin-analytics-cluster-replica-size=25cc","--bootstrap-builtin-system-cluster-replication-factor=0","--bootstrap-builtin-probe-cluster-replication-factor=0","--bootstrap-builtin-support-cluster-replication-factor=0","--bootstrap-builtin-analytics-cluster-replication-factor=0","--cors-allowed-origin=http://local.dev.materialize.com:3000","--cors-allowed-origin=http://local.mtrlz.com:3000","--cors-allowed-origin=http://localhost:3000","--cors-allowed-origin=https://staging.console.materialize.com","--secrets-controller=kubernetes","--system-parameter-default=allowed_cluster_replica_sizes=''100cc'',
      ''1200cc'', ''1600cc'', ''200cc'', ''25cc'', ''300cc'', ''3200cc'', ''400cc'',
      ''50cc'', ''600cc'', ''6400cc'', ''800cc'', ''mz_probe''","--system-parameter-default=cluster_enable_topology_spread=false","--system-parameter-default=enable_internal_statement_logging=true","--system-parameter-default=statement_logging_max_sample_rate=0.99","--persist-isolated-runtime-threads=-1","--orchestrator=kubernetes","--orchestrator-kubernetes-service-account=main","--orchestrator-kubernetes-image-pull-policy=if-not-present","--orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id=8cwb3mh8c1","--orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main","--orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace=prod","--orchestrator-kubernetes-name-prefix=mz8cwb3mh8c1-","--log-format=json","--opentelemetry-resource=organization_id=c7541d30-6467-57a4-99bf-c5a5782c33c7","--opentelemetry-resource=environment_name=main","--tls-mode=disable","--orchestrator-kubernetes-service-fs-group=999","--config-sync-file-path=/system-params/system-params.json","--config-sync-loop-interval=1s","--persist-pubsub-url=http://mz8cwb3mh8c1-persist-pubsub-1:6879","--internal-persist-pubsub-listen-addr=0.0.0.0:6879","--deploy-generation=1","--internal-console-redirect-url=https://console.materialize.com","--orchestrator-kubernetes-disable-pod-metrics-collection","--orchestrator-kubernetes-enable-prometheus-scrape-annotations","--listeners-config-path=/listeners/listeners.json","--system-parameter-default=enable_password_auth=true"],"ports":[{"name":"sql","containerPort":6875,"protocol":"TCP"},{"name":"internal-sql","containerPort":6877,"protocol":"TCP"},{"name":"http","containerPort":6876,"protocol":"TCP"},{"name":"internal-http","containerPort":6878,"protocol":"TCP"},{"name":"persist-pubsub","containerPort":6879,"protocol":"TCP"}],"env":[{"name":"MZ_METADATA_BACKEND_URL","valueFrom":{"secretKeyRef":{"name":"backend","key":"metadata_backend_url","optional":false}}},{"name":"MZ_PERSIST_BLOB_URL","valueFrom":{"secretKeyRef":{"name":"backend","key":"persist_backend_url","optional":false}}},{"name":"AWS_REGION","value":"kind"},{"name":"MZ_LICENSE_KEY","value":"/license_key/license_key"},{"name":"MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM","valueFrom":{"secretKeyRef":{"name":"mz8cwb3mh8c1-system-password","key":"external_login_password_mz_system","optional":false}}}],"resources":{"limits":{"memory":"4Gi"},"requests":{"cpu":"1","memory":"4095Mi"}},"volumeMounts":[{"name":"system-params","readOnly":true,"mountPath":"/system-params"},{"name":"license-key","readOnly":true,"mountPath":"/license_key"},{"name":"listeners-configmap","readOnly":true,"mountPath":"/listeners"},{"name":"inline-files","readOnly":true,"mountPath":"/etc/motd","subPath":"file-0"}],"livenessProbe":{"tcpSocket":{"port":6875},"initialDelaySeconds":1,"periodSeconds":10,"failureThreshold":12},"readinessProbe":{"tcpSocket":{"port":6875},"initialDelaySeconds":1,"periodSeconds":1,"failureThreshold":12},"terminationMessagePolicy":"FallbackToLogsOnError","imagePullPolicy":"IfNotPresent","securityContext":{"capabilities":{"drop":["ALL"]},"runAsNonRoot":true,"allowPrivilegeEscalation":false,"seccompProfile":{"type":"RuntimeDefault"}}}],"terminationGracePeriodSeconds":0,"serviceAccountName":"main","securityContext":{"runAsUser":999,"runAsGroup":999,"fsGroup":999},"tolerations":[{"key":"node.kubernetes.io/not-ready","operator":"Exists","effect":"NoExecute","tolerationSeconds":30},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}]}},"serviceName":"mz8cwb3mh8c1-environmentd","updateStrategy":{"type":"OnDelete"}},"status":{"replicas":0,"availableReplicas":0}},{"kind":"Service","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-1","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"}},"spec":{"ports":[{"name":"sql","protocol":"TCP","port":6875,"targetPort":6875},{"name":"https","protocol":"TCP","port":6876,"targetPort":6876},{"name":"internal-sql","protocol":"TCP","port":6877,"targetPort":6877},{"name":"internal-http","protocol":"TCP","port":6878,"targetPort":6878}],"selector":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-1"},"type":"ClusterIP","publishNotReadyAddresses":true},"status":{"loadBalancer":{}}},{"kind":"Service","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-persist-pubsub-1","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"}},"spec":{"ports":[{"name":"grpc","protocol":"TCP","port":6879,"targetPort":6879}],"selector":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-1"},"clusterIP":"None","type":"ClusterIP"},"status":{"loadBalancer":{}}},{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-listeners-1","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/generation":"1"}},"data":{"listeners.json":"{\"version\":\"0.147.0\",\"sql\":{\"external\":{\"addr\":\"0.0.0.0:6875\",\"authenticator_kind\":\"Password\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false}},\"http\":{\"external\":{\"addr\":\"0.0.0.0:6876\",\"authenticator_kind\":\"Password\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false,\"routes\":{\"base\":true,\"webhook\":true,\"internal\":true,\"metrics\":false,\"profiling\":true,\"mcp_agent\":true,\"mcp_developer\":true,\"console_config\":true}},\"metrics\":{\"addr\":\"0.0.0.0:6878\",\"authenticator_kind\":\"None\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false,\"routes\":{\"base\":false,\"webhook\":false,\"internal\":false,\"metrics\":true,\"profiling\":false,\"mcp_agent\":false,\"mcp_developer\":false,\"console_config\":false}}}}"}},{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-1-files-362fcaba","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/generation":"1"}},"immutable":true,"data":{"file-0":"hello"}}]'
  immutable: true
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-snapshot-1
      materialize.cloud/origin: '{"format":1,"identity":{"resourceId":"8cwb3mh8c1","environmentId":"c7541d30-6467-57a4-99bf-c5a5782c33c7","cloud":"local","region":"kind"},"generation":{"number":1,"digest":"ee4389a8ccbee8166bdaf78d19632255ffe6663d6f6c83941a6b86781001ce29","hash":"80b1571ba3e45f1661568b9a308b3182feda284f3707947e5b7d464398e5ab9a","image":"materialize/environmentd:v26.30.0","version":"v26.30.0","authenticator":"Password","backendSecret":"backend","passwordSecret":"mz8cwb3mh8c1-system-password","serviceAccount":"main","uses":["ConfigMap/mz8cwb3mh8c1-system-params","ServiceAccount/main"]}}'
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-snapshot-1
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-snapshot-12
configmap-mz8cwb3mh8c1-snapshot-2:
  apiVersion: v1
  data:
    objects.json: '[{"kind":"StatefulSet","apiVersion":"apps/v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-2","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/force":"00000000-0000-0000-0000-000000000000","materialize.cloud/generation":"2"}},"spec":{"replicas":1,"selector":{"matchLabels":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-2"}},"template":{"metadata":{"labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/app":"environmentd","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/name":"mz8cwb3mh8c1-environmentd-2","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"cluster-autoscaler.kubernetes.io/safe-to-evict":"false","karpenter.sh/do-not-disrupt":"true","karpenter.sh/do-not-evict":"true","materialize.cloud/generation":"2","materialize.prometheus.io/mz_compute_path":"/metrics/mz_compute","materialize.prometheus.io/mz_frontier_path":"/metrics/mz_frontier","materialize.prometheus.io/mz_storage_path":"/metrics/mz_storage","materialize.prometheus.io/mz_usage_path":"/metrics/mz_usage","prometheus.io/path":"/metrics","prometheus.io/port":"6878","prometheus.io/scheme":"http","prometheus.io/scrape":"true"}},"spec":{"volumes":[{"name":"system-params","configMap":{"name":"mz8cwb3mh8c1-system-params","defaultMode":256,"optional":true}},{"name":"license-key","secret":{"secretName":"backend","items":[{"key":"license_key","path":"license_key"}],"defaultMode":256,"optional":false}},{"name":"listeners-configmap","configMap":{"name":"mz8cwb3mh8c1-listeners-2","items":[{"key":"listeners.json","path":"listeners.json"}],"defaultMode":256,"optional":false}},{"name":"inline-files","configMap":{"name":"mz8cwb3mh8c1-environmentd-2-files-362fcaba","defaultMode":292,"optional":false}}],"containers":[{"name":"environmentd","image":"materialize/environmentd:v26.31.0","args":["--environment-id=local-kind-c7541d30-6467-57a4-99bf-c5a5782c33c7-0","--clusterd-image=materialize/clusterd:v26.31.0","--cluster-replica-sizes={\"100cc\":{\"cpu_exclusive\":true,\"cpu_limit\":2,\"credits_per_hour\":\"1\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"15525MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":2},\"1200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":24,\"credits_per_hour\":\"12\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"186301MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":24},\"1600cc\":{\"cpu_exclusive\":true,\"cpu_limit\":31,\"credits_per_hour\":\"16\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"240640MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":31},\"200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":4,\"credits_per_hour\":\"2\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"31050MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":4},\"25cc\":{\"cpu_exclusive\":false,\"cpu_limit\":0.5,\"credits_per_hour\":\"0.25\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"3881MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1},\"300cc\":{\"cpu_exclusive\":true,\"cpu_limit\":6,\"credits_per_hour\":\"3\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"46575MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":6},\"3200cc\":{\"cpu_exclusive\":true,\"cpu_limit\":62,\"credits_per_hour\":\"32\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"481280MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":62},\"400cc\":{\"cpu_exclusive\":true,\"cpu_limit\":8,\"credits_per_hour\":\"4\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"62100MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":8},\"50cc\":{\"cpu_exclusive\":true,\"cpu_limit\":1,\"credits_per_hour\":\"0.5\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"7762MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1},\"600cc\":{\"cpu_exclusive\":true,\"cpu_limit\":12,\"credits_per_hour\":\"6\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"93150MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":12},\"6400cc\":{\"cpu_exclusive\":true,\"cpu_limit\":62,\"credits_per_hour\":\"64\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"481280MiB\",\"scale\":2,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":62},\"800cc\":{\"cpu_exclusive\":true,\"cpu_limit\":16,\"credits_per_hour\":\"8\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"124201MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":16},\"mz_probe\":{\"cpu_exclusive\":false,\"cpu_limit\":0.1,\"credits_per_hour\":\"0.00\",\"disk_limit\":\"0\",\"is_cc\":true,\"memory_limit\":\"776MiB\",\"scale\":1,\"selectors\":{\"materialize.cloud/swap\":\"true\"},\"swap_enabled\":true,\"workers\":1}}","--bootstrap-default-cluster-replica-size=25cc","--bootstrap-builtin-system-cluster-replica-size=25cc","--bootstrap-builtin-probe-cluster-replica-size=mz_probe","--bootstrap-builtin-support-cluster-replica-size=25cc","--bootstrap-builtin-catalog-server-cluster-replica-size=25cc","--bootstrap-builtin-analytics-cluster-replica-size=25cc","--bootstrap-builtin-system-cluster-replication-factor=0","--bootstrap-builtin-probe-cluster-replication-factor=0","--bootstrap-builtin-support-cluster-replication-factor=0","--bootstrap-builtin-analytics-cluster-replication-factor=0","--cors-allowed-origin=http://local.dev.materialize.com:3000","--cors-allowed-origin=http://local.mtrlz.com:3000","--cors-allowed-origin=http://localhost:3000","--cors-allowed-origin=https://staging.console.materialize.com","--secrets-controller=kubernetes","--system-parameter-default=allowed_cluster_replica_sizes=''100cc'',
      ''1200cc'', ''1600cc'', ''200cc'', ''25cc'', ''300cc'', ''3200cc'', ''400cc'',
      ''50cc'', ''600cc'', ''6400cc'', ''800cc'', ''mz_probe''","--system-parameter-default=cluster_enable_topology_spread=false","--system-parameter-default=enable_internal_statement_logging=true","--system-parameter-default=statement_logging_max_sample_rate=0.99","--persist-isolated-runtime-threads=-1","--orchestrator=kubernetes","--orchestrator-kubernetes-service-account=main","--orchestrator-kubernetes-image-pull-policy=if-not-present","--orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id=8cwb3mh8c1","--orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main","--orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace=prod","--orchestrator-kubernetes-name-prefix=mz8cwb3mh8c1-","--log-format=json","--opentelemetry-resource=organization_id=c7541d30-6467-57a4-99bf-c5a5782c33c7","--opentelemetry-resource=environment_name=main","--tls-mode=disable","--orchestrator-kubernetes-service-fs-group=999","--config-sync-file-path=/system-params/system-params.json","--config-sync-loop-interval=1s","--persist-pubsub-url=http://mz8cwb3mh8c1-persist-pubsub-2:6879","--internal-persist-pubsub-listen-addr=0.0.0.0:6879","--deploy-generation=2","--internal-console-redirect-url=https://console.materialize.com","--orchestrator-kubernetes-disable-pod-metrics-collection","--orchestrator-kubernetes-enable-prometheus-scrape-annotations","--listeners-config-path=/listeners/listeners.json","--system-parameter-default=enable_password_auth=true"],"ports":[{"name":"sql","containerPort":6875,"protocol":"TCP"},{"name":"internal-sql","containerPort":6877,"protocol":"TCP"},{"name":"http","containerPort":6876,"protocol":"TCP"},{"name":"internal-http","containerPort":6878,"protocol":"TCP"},{"name":"persist-pubsub","containerPort":6879,"protocol":"TCP"}],"env":[{"name":"MZ_METADATA_BACKEND_URL","valueFrom":{"secretKeyRef":{"name":"backend","key":"metadata_backend_url","optional":false}}},{"name":"MZ_PERSIST_BLOB_URL","valueFrom":{"secretKeyRef":{"name":"backend","key":"persist_backend_url","optional":false}}},{"name":"AWS_REGION","value":"kind"},{"name":"MZ_LICENSE_KEY","value":"/license_key/license_key"},{"name":"MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM","valueFrom":{"secretKeyRef":{"name":"mz8cwb3mh8c1-system-password","key":"external_login_password_mz_system","optional":false}}}],"resources":{"limits":{"memory":"4Gi"},"requests":{"cpu":"1","memory":"4095Mi"}},"volumeMounts":[{"name":"system-params","readOnly":true,"mountPath":"/system-params"},{"name":"license-key","readOnly":true,"mountPath":"/license_key"},{"name":"listeners-configmap","readOnly":true,"mountPath":"/listeners"},{"name":"inline-files","readOnly":true,"mountPath":"/etc/motd","subPath":"file-0"}],"livenessProbe":{"tcpSocket":{"port":6875},"initialDelaySeconds":1,"periodSeconds":10,"failureThreshold":12},"readinessProbe":{"tcpSocket":{"port":6875},"initialDelaySeconds":1,"periodSeconds":1,"failureThreshold":12},"terminationMessagePolicy":"FallbackToLogsOnError","imagePullPolicy":"IfNotPresent","securityContext":{"capabilities":{"drop":["ALL"]},"runAsNonRoot":true,"allowPrivilegeEscalation":false,"seccompProfile":{"type":"RuntimeDefault"}}}],"terminationGracePeriodSeconds":0,"serviceAccountName":"main","securityContext":{"runAsUser":999,"runAsGroup":999,"fsGroup":999},"tolerations":[{"key":"node.kubernetes.io/not-ready","operator":"Exists","effect":"NoExecute","tolerationSeconds":30},{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":30}]}},"serviceName":"mz8cwb3mh8c1-environmentd","updateStrategy":{"type":"OnDelete"}},"status":{"replicas":0,"availableReplicas":0}},{"kind":"Service","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-2","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"}},"spec":{"ports":[{"name":"sql","protocol":"TCP","port":6875,"targetPort":6875},{"name":"https","protocol":"TCP","port":6876,"targetPort":6876},{"name":"internal-sql","protocol":"TCP","port":6877,"targetPort":6877},{"name":"internal-http","protocol":"TCP","port":6878,"targetPort":6878}],"selector":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-2"},"type":"ClusterIP","publishNotReadyAddresses":true},"status":{"loadBalancer":{}}},{"kind":"Service","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-persist-pubsub-2","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"}},"spec":{"ports":[{"name":"grpc","protocol":"TCP","port":6879,"targetPort":6879}],"selector":{"materialize.cloud/name":"mz8cwb3mh8c1-environmentd-2"},"clusterIP":"None","type":"ClusterIP"},"status":{"loadBalancer":{}}},{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-listeners-2","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/generation":"2"}},"data":{"listeners.json":"{\"version\":\"0.147.0\",\"sql\":{\"external\":{\"addr\":\"0.0.0.0:6875\",\"authenticator_kind\":\"Password\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false}},\"http\":{\"external\":{\"addr\":\"0.0.0.0:6876\",\"authenticator_kind\":\"Password\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false,\"routes\":{\"base\":true,\"webhook\":true,\"internal\":true,\"metrics\":false,\"profiling\":true,\"mcp_agent\":true,\"mcp_developer\":true,\"console_config\":true}},\"metrics\":{\"addr\":\"0.0.0.0:6878\",\"authenticator_kind\":\"None\",\"allowed_roles\":\"NormalAndInternal\",\"enable_tls\":false,\"routes\":{\"base\":false,\"webhook\":false,\"internal\":false,\"metrics\":true,\"profiling\":false,\"mcp_agent\":false,\"mcp_developer\":false,\"console_config\":false}}}}"}},{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"mz8cwb3mh8c1-environmentd-2-files-362fcaba","namespace":"prod","labels":{"app":"environmentd","app.kubernetes.io/managed-by":"materialize-operator","app.kubernetes.io/name":"environmentd","app.kubernetes.io/part-of":"materialize","materialize.cloud/mz-resource-id":"8cwb3mh8c1","materialize.cloud/organization-name":"main","materialize.cloud/organization-namespace":"prod"},"annotations":{"materialize.cloud/generation":"2"}},"immutable":true,"data":{"file-0":"hello"}}]'
  immutable: true
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-snapshot-2
      materialize.cloud/origin: '{"format":1,"identity":{"resourceId":"8cwb3mh8c1","environmentId":"c7541d30-6467-57a4-99bf-c5a5782c33c7","cloud":"local","region":"kind"},"generation":{"number":2,"digest":"231587a4403af6d9dc8fe72931cbc803444954661e962bfda969505344500782","hash":"ba34cd4ff1a3d40d1fb00bbdf79c48369d9dc67f91d0f0844fc375dc5d97e2ae","image":"materialize/environmentd:v26.31.0","version":"v26.31.0","authenticator":"Password","backendSecret":"backend","passwordSecret":"mz8cwb3mh8c1-system-password","serviceAccount":"main","uses":["ConfigMap/mz8cwb3mh8c1-system-params","ServiceAccount/main"]}}'
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-snapshot-2
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-snapshot-23
configmap-mz8cwb3mh8c1-system-params:
  apiVersion: v1
  data:
    system-params.json: '{"max_tables":100}'
  kind: ConfigMap
  metadata:
    annotations:
      crossplane.io/composition-resource-name: configmap-mz8cwb3mh8c1-system-params
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-system-params
    namespace: prod
    resourceVersion: "2"
    uid: uid-configmap-mz8cwb3mh8c1-system-params2
deployment-mz8cwb3mh8c1-balancerd:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      crossplane.io/composition-resource-name: deployment-mz8cwb3mh8c1-balancerd
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: balancerd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: balancerd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: balancerd
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-balancerd
    namespace: prod
    resourceVersion: "2"
    uid: uid-deployment-mz8cwb3mh8c1-balancerd2
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: balancerd
        materialize.cloud/app: balancerd
        materialize.cloud/mz-resource-id: 8cwb3mh8c1
        materialize.cloud/name: mz8cwb3mh8c1-balancerd
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: prod
    strategy:
      rollingUpdate:
        maxSurge: 100%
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
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/name: mz8cwb3mh8c1-balancerd
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        automountServiceAccountToken: false
        containers:
        - args:
          - service
          - --pgwire-listen-addr=0.0.0.0:6875
          - --https-listen-addr=0.0.0.0:6876
          - --internal-http-listen-addr=0.0.0.0:8080
          - --https-resolver-template=mz8cwb3mh8c1-environmentd.prod.svc.cluster.local:6876
          - --static-resolver-addr=mz8cwb3mh8c1-environmentd.prod.svc.cluster.local:6875
          - --tls-mode=disable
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
        enableServiceLinks: false
        securityContext:
          fsGroup: 999
          runAsGroup: 999
          runAsUser: 999
        terminationGracePeriodSeconds: 610
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              materialize.cloud/name: mz8cwb3mh8c1-balancerd
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
deployment-mz8cwb3mh8c1-console:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      crossplane.io/composition-resource-name: deployment-mz8cwb3mh8c1-console
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: console
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: console
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-console
    namespace: prod
    resourceVersion: "2"
    uid: uid-deployment-mz8cwb3mh8c1-console2
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: console
        materialize.cloud/app: console
        materialize.cloud/mz-resource-id: 8cwb3mh8c1
        materialize.cloud/name: mz8cwb3mh8c1-console
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: prod
    strategy: {}
    template:
      metadata:
        labels:
          app: console
          app.kubernetes.io/managed-by: materialize-operator
          app.kubernetes.io/name: console
          app.kubernetes.io/part-of: materialize
          materialize.cloud/app: console
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/name: mz8cwb3mh8c1-console
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: MZ_ENDPOINT
            value: http://mz8cwb3mh8c1-balancerd.prod.svc.cluster.local:6876
          - name: MZ_NGINX_LISTENER_CONFIG
            value: listen 8080;
          image: materialize/console:v26.43.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            httpGet:
              path: /
              port: 8080
              scheme: HTTP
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
              scheme: HTTP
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
              scheme: HTTP
            periodSeconds: 1
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /usr/share/nginx/html/app-config
            name: app-config
            readOnly: true
        enableServiceLinks: false
        securityContext:
          fsGroup: 101
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              materialize.cloud/name: mz8cwb3mh8c1-console
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - configMap:
            defaultMode: 256
            items:
            - key: app-config.json
              path: app-config.json
            name: mz8cwb3mh8c1-console
            optional: false
          name: app-config
job-mz8cwb3mh8c1-handoff-2-a6e4a74f:
  apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      crossplane.io/composition-resource-name: job-mz8cwb3mh8c1-handoff-2-a6e4a74f
      materialize.cloud/go: "false"
      materialize.cloud/report: '{"format":1,"jobUID":"uid-job-mz8cwb3mh8c1-handoff-2-a6e4a74f3","state":"ReadyToPromote","boot":"boot"}'
      materialize.cloud/skip-catchup: "false"
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-handoff-2-a6e4a74f
    namespace: prod
    resourceVersion: "2"
    uid: uid-job-mz8cwb3mh8c1-handoff-2-a6e4a74f3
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
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        automountServiceAccountToken: true
        containers:
        - args:
          - handoff
          - --generation=2
          - --pod=mz8cwb3mh8c1-environmentd-2-0
          - --service=mz8cwb3mh8c1-environmentd
          - --select=mz8cwb3mh8c1-environmentd-2
          - --leader-url=http://mz8cwb3mh8c1-environmentd-2.prod.svc.cluster.local:6876
          - --password-file=/etc/materialize/password/external_login_password_mz_system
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
          image: function-materialize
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
        enableServiceLinks: false
        restartPolicy: OnFailure
        securityContext:
          fsGroup: 65532
          runAsGroup: 65532
          runAsUser: 65532
        serviceAccountName: mz8cwb3mh8c1-handoff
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
            secretName: mz8cwb3mh8c1-system-password
job-mz8cwb3mh8c1-setup-ccc1939b:
  apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      crossplane.io/composition-resource-name: job-mz8cwb3mh8c1-setup-ccc1939b
      materialize.cloud/report: '{"format":1,"jobUID":"uid-job-mz8cwb3mh8c1-setup-ccc1939b3","completed":["roles"],"reason":"SetupFailed","message":"Script
        tables failed at statement 1: division by zero."}'
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-setup-ccc1939b
    namespace: prod
    resourceVersion: "2"
    uid: uid-job-mz8cwb3mh8c1-setup-ccc1939b3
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
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        automountServiceAccountToken: true
        containers:
        - args:
          - setup
          - --host=mz8cwb3mh8c1-environmentd.prod.svc.cluster.local
          - --port=6875
          - --password-file=/etc/materialize/password/external_login_password_mz_system
          - /etc/materialize/scripts/roles
          - /etc/materialize/scripts/tables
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
          image: function-materialize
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
          - mountPath: /etc/materialize/scripts
            name: scripts
            readOnly: true
        enableServiceLinks: false
        restartPolicy: OnFailure
        securityContext:
          fsGroup: 65532
          runAsGroup: 65532
          runAsUser: 65532
        serviceAccountName: mz8cwb3mh8c1-handoff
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
            secretName: mz8cwb3mh8c1-system-password
        - name: scripts
          projected:
            defaultMode: 256
            sources:
            - configMap:
                name: mz8cwb3mh8c1-setup-8b782252
networkpolicy-mz8cwb3mh8c1-clusterd-peers:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      crossplane.io/composition-resource-name: networkpolicy-mz8cwb3mh8c1-clusterd-peers
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-clusterd-peers
    namespace: prod
    resourceVersion: "2"
    uid: uid-networkpolicy-mz8cwb3mh8c1-clusterd-peers2
  spec:
    ingress:
    - from:
      - podSelector:
          matchLabels:
            materialize.cloud/mz-resource-id: 8cwb3mh8c1
    podSelector:
      matchExpressions:
      - key: materialize.cloud/app
        operator: NotIn
        values:
        - environmentd
        - balancerd
        - console
      matchLabels:
        materialize.cloud/mz-resource-id: 8cwb3mh8c1
    policyTypes:
    - Ingress
networkpolicy-mz8cwb3mh8c1-environmentd-peers:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      crossplane.io/composition-resource-name: networkpolicy-mz8cwb3mh8c1-environmentd-peers
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-peers
    namespace: prod
    resourceVersion: "2"
    uid: uid-networkpolicy-mz8cwb3mh8c1-environmentd-peers2
  spec:
    ingress:
    - from:
      - podSelector:
          matchLabels:
            materialize.cloud/mz-resource-id: 8cwb3mh8c1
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
        materialize.cloud/mz-resource-id: 8cwb3mh8c1
        materialize.cloud/organization-name: main
        materialize.cloud/organization-namespace: prod
    policyTypes:
    - Ingress
poddisruptionbudget-mz8cwb3mh8c1-balancerd:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      crossplane.io/composition-resource-name: poddisruptionbudget-mz8cwb3mh8c1-balancerd
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: balancerd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: balancerd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: balancerd
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-balancerd
    namespace: prod
    resourceVersion: "2"
    uid: uid-poddisruptionbudget-mz8cwb3mh8c1-balancerd2
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        materialize.cloud/name: mz8cwb3mh8c1-balancerd
    unhealthyPodEvictionPolicy: AlwaysAllow
poddisruptionbudget-mz8cwb3mh8c1-console:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      crossplane.io/composition-resource-name: poddisruptionbudget-mz8cwb3mh8c1-console
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: console
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: console
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-console
    namespace: prod
    resourceVersion: "2"
    uid: uid-poddisruptionbudget-mz8cwb3mh8c1-console2
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        materialize.cloud/name: mz8cwb3mh8c1-console
    unhealthyPodEvictionPolicy: AlwaysAllow
role-main:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      crossplane.io/composition-resource-name: role-main
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: main
    namespace: prod
    resourceVersion: "2"
    uid: uid-role-main2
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
role-mz8cwb3mh8c1-handoff:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      crossplane.io/composition-resource-name: role-mz8cwb3mh8c1-handoff
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-handoff
    namespace: prod
    resourceVersion: "2"
    uid: uid-role-mz8cwb3mh8c1-handoff2
  rules:
  - apiGroups:
    - batch
    resourceNames:
    - mz8cwb3mh8c1-handoff-2-a6e4a74f
    - mz8cwb3mh8c1-setup-ccc1939b
    resources:
    - jobs
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - ""
    resourceNames:
    - mz8cwb3mh8c1-environmentd-2-0
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - mz8cwb3mh8c1-environmentd
    resources:
    - services
    verbs:
    - get
    - patch
rolebinding-main:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      crossplane.io/composition-resource-name: rolebinding-main
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: main
    namespace: prod
    resourceVersion: "2"
    uid: uid-rolebinding-main2
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: main
  subjects:
  - kind: ServiceAccount
    name: main
    namespace: prod
rolebinding-mz8cwb3mh8c1-handoff:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      crossplane.io/composition-resource-name: rolebinding-mz8cwb3mh8c1-handoff
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-handoff
    namespace: prod
    resourceVersion: "2"
    uid: uid-rolebinding-mz8cwb3mh8c1-handoff2
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: mz8cwb3mh8c1-handoff
  subjects:
  - kind: ServiceAccount
    name: mz8cwb3mh8c1-handoff
    namespace: prod
secret-backend:
  apiVersion: v1
  data:
    license_key: ZXlKaGJHY2lPaUpRVXpJMU5pSXNJblI1Y0NJNklrcFhWQ0o5LmV5SmhkV1FpT2lJd01EQXdNREF3TUMwd01EQXdMVEF3TURBdE1EQXdNQzB3TURBd01EQXdNREF3TURBaUxDSmxlSEFpT2pFNE16QTJNREF3TURCOS5jMmxu
    metadata_backend_url: cG9zdGdyZXM6Ly9tejpodW50ZXIyLWRhdGFiYXNlLXBhc3N3b3JkQGRiLmludGVybmFsOjU0MzIvbXo=
    persist_backend_url: czM6Ly9idWNrZXQvbXo=
  kind: Secret
  metadata:
    name: backend
    namespace: prod
secret-mz8cwb3mh8c1-backend-pin:
  apiVersion: v1
  data:
    "1": YTIwMmNiODVhYjU1OTY2MGZmOTIxOTU2NDg5YWRjM2I4OTJjNWEyOWQzMjE3OGQxNjBjZjdjMzk5NWU5MmQzMA==
    "2": YTIwMmNiODVhYjU1OTY2MGZmOTIxOTU2NDg5YWRjM2I4OTJjNWEyOWQzMjE3OGQxNjBjZjdjMzk5NWU5MmQzMA==
  kind: Secret
  metadata:
    annotations:
      crossplane.io/composition-resource-name: secret-mz8cwb3mh8c1-backend-pin
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-backend-pin
    namespace: prod
    resourceVersion: "2"
    uid: uid-secret-mz8cwb3mh8c1-backend-pin2
secret-mz8cwb3mh8c1-system-password:
  apiVersion: v1
  data:
    external_login_password_mz_system: RTNCR00zVVhJSk5RRjdSNFJXNE9aSVBSR0I=
  immutable: true
  kind: Secret
  metadata:
    annotations:
      crossplane.io/composition-resource-name: secret-mz8cwb3mh8c1-system-password
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-system-password
    namespace: prod
    resourceVersion: "2"
    uid: uid-secret-mz8cwb3mh8c1-system-password2
secret-mz8cwb3mh8c1-system-password-copy:
  apiVersion: v1
  data:
    external_login_password_mz_system: RTNCR00zVVhJSk5RRjdSNFJXNE9aSVBSR0I=
  immutable: true
  kind: Secret
  metadata:
    annotations:
      crossplane.io/composition-resource-name: secret-mz8cwb3mh8c1-system-password-copy
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-system-password-copy
    namespace: prod
    resourceVersion: "2"
    uid: uid-secret-mz8cwb3mh8c1-system-password-copy2
service-mz8cwb3mh8c1-balancerd:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-balancerd
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: balancerd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: balancerd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: balancerd
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-balancerd
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-balancerd2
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
      materialize.cloud/name: mz8cwb3mh8c1-balancerd
    type: ClusterIP
service-mz8cwb3mh8c1-console:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-console
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: console
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: console
      app.kubernetes.io/part-of: materialize
      materialize.cloud/app: console
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-console
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-console2
  spec:
    clusterIP: None
    ports:
    - name: http
      port: 8080
      protocol: TCP
      targetPort: 8080
    selector:
      materialize.cloud/name: mz8cwb3mh8c1-console
    type: ClusterIP
service-mz8cwb3mh8c1-environmentd:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-environmentd
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/environment-id: c7541d30-6467-57a4-99bf-c5a5782c33c7
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-environmentd2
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
      materialize.cloud/name: mz8cwb3mh8c1-environmentd-1
    type: ClusterIP
service-mz8cwb3mh8c1-environmentd-1:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-environmentd-1
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-1
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-environmentd-12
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
      materialize.cloud/name: mz8cwb3mh8c1-environmentd-1
    type: ClusterIP
service-mz8cwb3mh8c1-environmentd-2:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-environmentd-2
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-2
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-environmentd-23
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
      materialize.cloud/name: mz8cwb3mh8c1-environmentd-2
    type: ClusterIP
service-mz8cwb3mh8c1-persist-pubsub-1:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-persist-pubsub-1
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-persist-pubsub-1
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-persist-pubsub-12
  spec:
    clusterIP: None
    ports:
    - name: grpc
      port: 6879
      protocol: TCP
      targetPort: 6879
    selector:
      materialize.cloud/name: mz8cwb3mh8c1-environmentd-1
    type: ClusterIP
service-mz8cwb3mh8c1-persist-pubsub-2:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      crossplane.io/composition-resource-name: service-mz8cwb3mh8c1-persist-pubsub-2
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-persist-pubsub-2
    namespace: prod
    resourceVersion: "2"
    uid: uid-service-mz8cwb3mh8c1-persist-pubsub-23
  spec:
    clusterIP: None
    ports:
    - name: grpc
      port: 6879
      protocol: TCP
      targetPort: 6879
    selector:
      materialize.cloud/name: mz8cwb3mh8c1-environmentd-2
    type: ClusterIP
serviceaccount-main:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      crossplane.io/composition-resource-name: serviceaccount-main
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: main
    namespace: prod
    resourceVersion: "2"
    uid: uid-serviceaccount-main2
serviceaccount-mz8cwb3mh8c1-handoff:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      crossplane.io/composition-resource-name: serviceaccount-mz8cwb3mh8c1-handoff
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-handoff
    namespace: prod
    resourceVersion: "2"
    uid: uid-serviceaccount-mz8cwb3mh8c1-handoff2
statefulset-mz8cwb3mh8c1-environmentd-1:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      crossplane.io/composition-resource-name: statefulset-mz8cwb3mh8c1-environmentd-1
      materialize.cloud/force: 00000000-0000-0000-0000-000000000000
      materialize.cloud/generation: "1"
      materialize.cloud/origin: '{"format":1,"identity":{"resourceId":"8cwb3mh8c1","environmentId":"c7541d30-6467-57a4-99bf-c5a5782c33c7","cloud":"local","region":"kind"},"generation":{"number":1,"digest":"ee4389a8ccbee8166bdaf78d19632255ffe6663d6f6c83941a6b86781001ce29","hash":"80b1571ba3e45f1661568b9a308b3182feda284f3707947e5b7d464398e5ab9a","image":"materialize/environmentd:v26.30.0","version":"v26.30.0","authenticator":"Password","backendSecret":"backend","passwordSecret":"mz8cwb3mh8c1-system-password","serviceAccount":"main","uses":["ConfigMap/mz8cwb3mh8c1-system-params","ServiceAccount/main"]}}'
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-1
    namespace: prod
    resourceVersion: "2"
    uid: uid-statefulset-mz8cwb3mh8c1-environmentd-12
  spec:
    replicas: 1
    selector:
      matchLabels:
        materialize.cloud/name: mz8cwb3mh8c1-environmentd-1
    serviceName: mz8cwb3mh8c1-environmentd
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
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/name: mz8cwb3mh8c1-environmentd-1
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        containers:
        - args:
          - --environment-id=local-kind-c7541d30-6467-57a4-99bf-c5a5782c33c7-0
          - --clusterd-image=materialize/clusterd:v26.30.0
          - --cluster-replica-sizes={"100cc":{"cpu_exclusive":true,"cpu_limit":2,"credits_per_hour":"1","disk_limit":"0","is_cc":true,"memory_limit":"15525MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":2},"1200cc":{"cpu_exclusive":true,"cpu_limit":24,"credits_per_hour":"12","disk_limit":"0","is_cc":true,"memory_limit":"186301MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":24},"1600cc":{"cpu_exclusive":true,"cpu_limit":31,"credits_per_hour":"16","disk_limit":"0","is_cc":true,"memory_limit":"240640MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":31},"200cc":{"cpu_exclusive":true,"cpu_limit":4,"credits_per_hour":"2","disk_limit":"0","is_cc":true,"memory_limit":"31050MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":4},"25cc":{"cpu_exclusive":false,"cpu_limit":0.5,"credits_per_hour":"0.25","disk_limit":"0","is_cc":true,"memory_limit":"3881MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1},"300cc":{"cpu_exclusive":true,"cpu_limit":6,"credits_per_hour":"3","disk_limit":"0","is_cc":true,"memory_limit":"46575MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":6},"3200cc":{"cpu_exclusive":true,"cpu_limit":62,"credits_per_hour":"32","disk_limit":"0","is_cc":true,"memory_limit":"481280MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":62},"400cc":{"cpu_exclusive":true,"cpu_limit":8,"credits_per_hour":"4","disk_limit":"0","is_cc":true,"memory_limit":"62100MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":8},"50cc":{"cpu_exclusive":true,"cpu_limit":1,"credits_per_hour":"0.5","disk_limit":"0","is_cc":true,"memory_limit":"7762MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1},"600cc":{"cpu_exclusive":true,"cpu_limit":12,"credits_per_hour":"6","disk_limit":"0","is_cc":true,"memory_limit":"93150MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":12},"6400cc":{"cpu_exclusive":true,"cpu_limit":62,"credits_per_hour":"64","disk_limit":"0","is_cc":true,"memory_limit":"481280MiB","scale":2,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":62},"800cc":{"cpu_exclusive":true,"cpu_limit":16,"credits_per_hour":"8","disk_limit":"0","is_cc":true,"memory_limit":"124201MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":16},"mz_probe":{"cpu_exclusive":false,"cpu_limit":0.1,"credits_per_hour":"0.00","disk_limit":"0","is_cc":true,"memory_limit":"776MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1}}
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
          - --system-parameter-default=allowed_cluster_replica_sizes='100cc', '1200cc',
            '1600cc', '200cc', '25cc', '300cc', '3200cc', '400cc', '50cc', '600cc',
            '6400cc', '800cc', 'mz_probe'
          - --system-parameter-default=cluster_enable_topology_spread=false
          - --system-parameter-default=enable_internal_statement_logging=true
          - --system-parameter-default=statement_logging_max_sample_rate=0.99
          - --persist-isolated-runtime-threads=-1
          - --orchestrator=kubernetes
          - --orchestrator-kubernetes-service-account=main
          - --orchestrator-kubernetes-image-pull-policy=if-not-present
          - --orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id=8cwb3mh8c1
          - --orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main
          - --orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace=prod
          - --orchestrator-kubernetes-name-prefix=mz8cwb3mh8c1-
          - --log-format=json
          - --opentelemetry-resource=organization_id=c7541d30-6467-57a4-99bf-c5a5782c33c7
          - --opentelemetry-resource=environment_name=main
          - --tls-mode=disable
          - --orchestrator-kubernetes-service-fs-group=999
          - --config-sync-file-path=/system-params/system-params.json
          - --config-sync-loop-interval=1s
          - --persist-pubsub-url=http://mz8cwb3mh8c1-persist-pubsub-1:6879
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
                name: mz8cwb3mh8c1-system-password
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
            initialDelaySeconds: 1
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
          - mountPath: /system-params
            name: system-params
            readOnly: true
          - mountPath: /license_key
            name: license-key
            readOnly: true
          - mountPath: /listeners
            name: listeners-configmap
            readOnly: true
          - mountPath: /etc/motd
            name: inline-files
            readOnly: true
            subPath: file-0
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
        - configMap:
            defaultMode: 256
            name: mz8cwb3mh8c1-system-params
            optional: true
          name: system-params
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
            name: mz8cwb3mh8c1-listeners-1
            optional: false
          name: listeners-configmap
        - configMap:
            defaultMode: 292
            name: mz8cwb3mh8c1-environmentd-1-files-362fcaba
            optional: false
          name: inline-files
    updateStrategy:
      type: OnDelete
  status:
    readyReplicas: 1
statefulset-mz8cwb3mh8c1-environmentd-2:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      crossplane.io/composition-resource-name: statefulset-mz8cwb3mh8c1-environmentd-2
      materialize.cloud/force: 00000000-0000-0000-0000-000000000000
      materialize.cloud/generation: "2"
      materialize.cloud/origin: '{"format":1,"identity":{"resourceId":"8cwb3mh8c1","environmentId":"c7541d30-6467-57a4-99bf-c5a5782c33c7","cloud":"local","region":"kind"},"generation":{"number":2,"digest":"231587a4403af6d9dc8fe72931cbc803444954661e962bfda969505344500782","hash":"ba34cd4ff1a3d40d1fb00bbdf79c48369d9dc67f91d0f0844fc375dc5d97e2ae","image":"materialize/environmentd:v26.31.0","version":"v26.31.0","authenticator":"Password","backendSecret":"backend","passwordSecret":"mz8cwb3mh8c1-system-password","serviceAccount":"main","uses":["ConfigMap/mz8cwb3mh8c1-system-params","ServiceAccount/main"]}}'
    creationTimestamp: "2027-01-04T12:00:00Z"
    labels:
      app: environmentd
      app.kubernetes.io/managed-by: materialize-operator
      app.kubernetes.io/name: environmentd
      app.kubernetes.io/part-of: materialize
      materialize.cloud/mz-resource-id: 8cwb3mh8c1
      materialize.cloud/organization-name: main
      materialize.cloud/organization-namespace: prod
    name: mz8cwb3mh8c1-environmentd-2
    namespace: prod
    resourceVersion: "2"
    uid: uid-statefulset-mz8cwb3mh8c1-environmentd-23
  spec:
    replicas: 1
    selector:
      matchLabels:
        materialize.cloud/name: mz8cwb3mh8c1-environmentd-2
    serviceName: mz8cwb3mh8c1-environmentd
    template:
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
          karpenter.sh/do-not-disrupt: "true"
          karpenter.sh/do-not-evict: "true"
          materialize.cloud/generation: "2"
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
          materialize.cloud/mz-resource-id: 8cwb3mh8c1
          materialize.cloud/name: mz8cwb3mh8c1-environmentd-2
          materialize.cloud/organization-name: main
          materialize.cloud/organization-namespace: prod
      spec:
        containers:
        - args:
          - --environment-id=local-kind-c7541d30-6467-57a4-99bf-c5a5782c33c7-0
          - --clusterd-image=materialize/clusterd:v26.31.0
          - --cluster-replica-sizes={"100cc":{"cpu_exclusive":true,"cpu_limit":2,"credits_per_hour":"1","disk_limit":"0","is_cc":true,"memory_limit":"15525MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":2},"1200cc":{"cpu_exclusive":true,"cpu_limit":24,"credits_per_hour":"12","disk_limit":"0","is_cc":true,"memory_limit":"186301MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":24},"1600cc":{"cpu_exclusive":true,"cpu_limit":31,"credits_per_hour":"16","disk_limit":"0","is_cc":true,"memory_limit":"240640MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":31},"200cc":{"cpu_exclusive":true,"cpu_limit":4,"credits_per_hour":"2","disk_limit":"0","is_cc":true,"memory_limit":"31050MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":4},"25cc":{"cpu_exclusive":false,"cpu_limit":0.5,"credits_per_hour":"0.25","disk_limit":"0","is_cc":true,"memory_limit":"3881MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1},"300cc":{"cpu_exclusive":true,"cpu_limit":6,"credits_per_hour":"3","disk_limit":"0","is_cc":true,"memory_limit":"46575MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":6},"3200cc":{"cpu_exclusive":true,"cpu_limit":62,"credits_per_hour":"32","disk_limit":"0","is_cc":true,"memory_limit":"481280MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":62},"400cc":{"cpu_exclusive":true,"cpu_limit":8,"credits_per_hour":"4","disk_limit":"0","is_cc":true,"memory_limit":"62100MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":8},"50cc":{"cpu_exclusive":true,"cpu_limit":1,"credits_per_hour":"0.5","disk_limit":"0","is_cc":true,"memory_limit":"7762MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1},"600cc":{"cpu_exclusive":true,"cpu_limit":12,"credits_per_hour":"6","disk_limit":"0","is_cc":true,"memory_limit":"93150MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":12},"6400cc":{"cpu_exclusive":true,"cpu_limit":62,"credits_per_hour":"64","disk_limit":"0","is_cc":true,"memory_limit":"481280MiB","scale":2,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":62},"800cc":{"cpu_exclusive":true,"cpu_limit":16,"credits_per_hour":"8","disk_limit":"0","is_cc":true,"memory_limit":"124201MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":16},"mz_probe":{"cpu_exclusive":false,"cpu_limit":0.1,"credits_per_hour":"0.00","disk_limit":"0","is_cc":true,"memory_limit":"776MiB","scale":1,"selectors":{"materialize.cloud/swap":"true"},"swap_enabled":true,"workers":1}}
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
          - --system-parameter-default=allowed_cluster_replica_sizes='100cc', '1200cc',
            '1600cc', '200cc', '25cc', '300cc', '3200cc', '400cc', '50cc', '600cc',
            '6400cc', '800cc', 'mz_probe'
          - --system-parameter-default=cluster_enable_topology_spread=false
          - --system-parameter-default=enable_internal_statement_logging=true
          - --system-parameter-default=statement_logging_max_sample_rate=0.99
          - --persist-isolated-runtime-threads=-1
          - --orchestrator=kubernetes
          - --orchestrator-kubernetes-service-account=main
          - --orchestrator-kubernetes-image-pull-policy=if-not-present
          - --orchestrator-kubernetes-service-label=materialize.cloud/mz-resource-id=8cwb3mh8c1
          - --orchestrator-kubernetes-service-label=materialize.cloud/organization-name=main
          - --orchestrator-kubernetes-service-label=materialize.cloud/organization-namespace=prod
          - --orchestrator-kubernetes-name-prefix=mz8cwb3mh8c1-
          - --log-format=json
          - --opentelemetry-resource=organization_id=c7541d30-6467-57a4-99bf-c5a5782c33c7
          - --opentelemetry-resource=environment_name=main
          - --tls-mode=disable
          - --orchestrator-kubernetes-service-fs-group=999
          - --config-sync-file-path=/system-params/system-params.json
          - --config-sync-loop-interval=1s
          - --persist-pubsub-url=http://mz8cwb3mh8c1-persist-pubsub-2:6879
          - --internal-persist-pubsub-listen-addr=0.0.0.0:6879
          - --deploy-generation=2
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
                name: mz8cwb3mh8c1-system-password
                optional: false
          image: materialize/environmentd:v26.31.0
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
            initialDelaySeconds: 1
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
          - mountPath: /system-params
            name: system-params
            readOnly: true
          - mountPath: /license_key
            name: license-key
            readOnly: true
          - mountPath: /listeners
            name: listeners-configmap
            readOnly: true
          - mountPath: /etc/motd
            name: inline-files
            readOnly: true
            subPath: file-0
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
        - configMap:
            defaultMode: 256
            name: mz8cwb3mh8c1-system-params
            optional: true
          name: system-params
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
            name: mz8cwb3mh8c1-listeners-2
            optional: false
          name: listeners-configmap
        - configMap:
            defaultMode: 292
            name: mz8cwb3mh8c1-environmentd-2-files-362fcaba
            optional: false
          name: inline-files
    updateStrategy:
      type: OnDelete
  status:
    readyReplicas: 1
