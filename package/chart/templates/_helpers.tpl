{{/* Prints an object that instances depend on, marked so that neither Helm nor Argo CD ever deletes it. */}}
{{- define "kept" -}}
{{- $marks := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" -}}
{{ merge . (dict "metadata" (dict "annotations" $marks)) | toYaml }}
{{- end -}}
