{{- $class := (.Values.storage).storageClass | default dict -}}
{{- if and $class.create $class.name -}}
{{- $_ := required "storage.storageClass.create needs storage.storageClass.provisioner." $class.provisioner -}}
{{- $parameters := dict -}}
{{- range $key, $value := $class.parameters -}}
{{- /* Parameters are text. JSON spells a large number in full, where toString would not. */ -}}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $parameters $key (kindIs "string" $value | ternary $value (toJson $value)) }}{{ end -}}
{{- end -}}
{{- $fields := pick $class "provisioner" "allowVolumeExpansion" "reclaimPolicy" "volumeBindingMode" -}}
{{ merge (dict "apiVersion" "storage.k8s.io/v1" "kind" "StorageClass" "metadata" (dict "name" $class.name) "parameters" $parameters) $fields | include "kept" }}
{{- end -}}
