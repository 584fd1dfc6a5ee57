# What the operator registers when it starts, with the fields that these tests use.
{{- define "version" }}
    served: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [environmentdImageRef, backendSecretName]
            properties:
              environmentdImageRef: {type: string}
              backendSecretName: {type: string}
              environmentId: {type: string, default: 00000000-0000-0000-0000-000000000000}
              forceRollout: {type: string, default: 00000000-0000-0000-0000-000000000000}
              authenticatorKind: {type: string, default: None}
              enableRbac: {type: boolean, default: false}
              rolloutStrategy: {type: string, default: WaitUntilReady}
              rolloutRequestTimeout: {type: string, default: 24h}
              balancerdReplicas: {type: integer, nullable: true}
              serviceAccountName: {type: string, nullable: true}
              podLabels: {type: object, nullable: true, additionalProperties: {type: string}}
              internalCertificateSpec: {type: object, nullable: true, x-kubernetes-preserve-unknown-fields: true}
              {{- if eq . "v1alpha1" }}
              requestRollout: {type: string, default: 00000000-0000-0000-0000-000000000000}
              forcePromote: {type: string, default: ""}
              inPlaceRollout: {type: boolean, default: false}
              {{- end }}
          status:
            type: object
            required: [resourceId, activeGeneration, lastCompletedRolloutRequest, resourcesHash, conditions]
            properties:
              resourceId: {type: string}
              activeGeneration: {type: integer}
              lastCompletedRolloutEnvironmentdImageRef: {type: string, nullable: true}
              lastCompletedRolloutRequest: {type: string}
              lastCompletedRolloutHash: {type: string, nullable: true}
              resourcesHash: {type: string}
              conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
{{- end }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: materializes.materialize.cloud
spec:
  group: materialize.cloud
  scope: Namespaced
  names: {kind: Materialize, plural: materializes, singular: materialize, shortNames: [mzs]}
  versions:
  - name: v1alpha1
    storage: true
    {{- template "version" "v1alpha1" }}
  {{- if .URL }}
  - name: v1
    storage: false
    {{- template "version" "v1" }}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {url: "{{ .URL }}/convert", caBundle: "{{ .CA }}"}
  {{- end }}
{{- range $kind, $plural := .Intermediates }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.materialize.cloud
spec:
  group: materialize.cloud
  scope: Namespaced
  names: {kind: {{ $kind }}, plural: {{ $plural }}}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
