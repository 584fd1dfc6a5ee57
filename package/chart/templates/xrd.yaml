{{ .Files.Get "files/xrd.yaml" | fromYaml | include "kept" }}
