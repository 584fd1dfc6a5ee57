apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-materialize:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
# What the function composes. Crossplane needs update to release an object before it deletes it.
- apiGroups: [""]
  resources: [configmaps, secrets, serviceaccounts, services]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, update, patch, delete]

# What it composes only for an instance that asks for it.
- apiGroups: [cert-manager.io]
  resources: [certificates]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [eks.services.k8s.aws]
  resources: [podidentityassociations]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [vpcresources.k8s.aws]
  resources: [securitygrouppolicies]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [iam.cnrm.cloud.google.com]
  resources: [iampolicymembers]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [secrets-store.csi.x-k8s.io]
  resources: [secretproviderclasses]
  verbs: [get, list, watch, create, update, patch, delete]

# The rest of environmentd's Role and the Jobs'. Kubernetes lets Crossplane grant
# only the rights that it holds, unless it may escalate, which it may not.
- apiGroups: [""]
  resources: [persistentvolumeclaims, pods]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [materialize.cloud]
  resources: [vpcendpoints]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [metrics.k8s.io]
  resources: [pods]
  verbs: [get, list]
- apiGroups: [custom.metrics.k8s.io]
  resources:
  - persistentvolumeclaims/kubelet_volume_stats_capacity_bytes
  - persistentvolumeclaims/kubelet_volume_stats_used_bytes
  verbs: [get]
