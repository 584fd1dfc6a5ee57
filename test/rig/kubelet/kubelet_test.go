package kubelet

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestExpand(t *testing.T) {
	env := map[string]string{"A": "one", "B": "$(A)"}
	for name, tc := range map[string]struct{ reason, text, want string }{
		"Known":    {"Each reference is replaced.", "--x=$(A)/$(A)", "--x=one/one"},
		"Unknown":  {"An unknown name stays as written.", "$(C)", "$(C)"},
		"Escaped":  {"Two dollar signs are one, and start no reference.", "$$(A) $$", "$(A) $"},
		"Once":     {"A value is not expanded again.", "$(B)", "$(A)"},
		"Unclosed": {"Other dollar signs are text.", "$A $(A", "$A $(A"},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, expand(tc.text, env)); diff != "" {
				t.Errorf("%s\n-want +got\n%s", tc.reason, diff)
			}
		})
	}
}

func TestRelocate(t *testing.T) {
	c := &Container{Root: "/root", Spec: &corev1.Container{VolumeMounts: []corev1.VolumeMount{{MountPath: "/etc/trust"}}}}
	for name, tc := range map[string]struct{ reason, text, want string }{
		"Value":   {"A variable can be a path.", "/etc/trust/ca.crt", "/root/etc/trust/ca.crt"},
		"Flag":    {"So can a flag's value.", "--dir=/etc/trust", "--dir=/root/etc/trust"},
		"Sibling": {"Only whole path elements match.", "--dir=/etc/trusted", "--dir=/etc/trusted"},
		"URL":     {"A URL's path is not a file.", "--url=http://host/etc/trust", "--url=http://host/etc/trust"},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, c.relocate(tc.text)); diff != "" {
				t.Errorf("%s\n-want +got\n%s", tc.reason, diff)
			}
		})
	}
}
