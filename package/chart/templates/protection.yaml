{{- range .Files.Get "files/protection.yaml" | splitList "\n---\n" }}
---
{{ fromYaml . | include "kept" }}
{{- end }}
