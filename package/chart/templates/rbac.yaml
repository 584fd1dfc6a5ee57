{{ .Files.Get "files/rbac.yaml" }}
