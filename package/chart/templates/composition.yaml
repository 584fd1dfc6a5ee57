{{- $composition := .Files.Get "files/composition.yaml" | fromYaml -}}
{{- $input := (first $composition.spec.pipeline).input -}}
{{- /* Helm adds global to a subchart's values. */ -}}
{{- range $key, $value := omit .Values "function" "global" -}}
{{- $_ := set $input $key $value -}}
{{- end -}}
{{ toYaml $composition }}
