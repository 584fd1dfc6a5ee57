# The API server refuses three deletions: an instance with
# spec.deletionProtection, its namespace, and the definition of all instances.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: instances.materialize.cloud
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [materialize.cloud]
      apiVersions: ["*"]
      resources: [materializes]
      operations: [DELETE]
  validations:
  - expression: oldObject.?spec.?deletionProtection.orValue(false) != true
    message: it is protected from deletion; set spec.deletionProtection to false first
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: instances.materialize.cloud
spec:
  policyName: instances.materialize.cloud
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: namespaces.materialize.cloud
spec:
  # With Fail, no namespace at all could be deleted while the kind is not served.
  failurePolicy: Ignore
  paramKind:
    apiVersion: materialize.cloud/v1
    kind: Materialize
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces]
      operations: [DELETE]
  validations:
  - expression: params.?spec.?deletionProtection.orValue(false) != true
    messageExpression: "'it holds the protected Materialize ' + params.metadata.name + '; set its spec.deletionProtection to false first'"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: namespaces.materialize.cloud
spec:
  policyName: namespaces.materialize.cloud
  validationActions: [Deny]
  # Every Materialize in the namespace that is being deleted.
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
# A policy cannot look through every namespace, so this one holds whether or not an instance is protected.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: definition.materialize.cloud
spec:
  paramKind:
    apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
  matchConstraints:
    resourceRules:
    - apiGroups: [apiextensions.crossplane.io, apiextensions.k8s.io]
      apiVersions: ["*"]
      resources: [compositeresourcedefinitions, customresourcedefinitions]
      resourceNames: [materializes.materialize.cloud]
      operations: [DELETE]
  validations:
  - expression: params.metadata.?annotations[?'materialize.cloud/allow-deletion'].orValue('') == 'true'
    message: every Materialize would be deleted with it; annotate the XRD with materialize.cloud/allow-deletion=true first
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: definition.materialize.cloud
spec:
  policyName: definition.materialize.cloud
  validationActions: [Deny]
  paramRef:
    name: materializes.materialize.cloud
    parameterNotFoundAction: Allow
