{{- $composition := .Files.Get "files/composition.yaml" | fromYaml -}}
{{- $input := (first $composition.spec.pipeline).input -}}
{{- /* Helm adds global to a subchart's values. */ -}}
{{- range $key, $value := omit .Values "function" "global" "storage" -}}
{{- $_ := set $input $key $value -}}
{{- end -}}
{{- /* The rest of storage is this chart's business. */ -}}
{{- with ((.Values.storage).storageClass).name -}}
{{- $_ := set $input "storage" (dict "storageClass" (dict "name" .)) -}}
{{- end -}}
{{ toYaml $composition }}
