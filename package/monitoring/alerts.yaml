apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: function-materialize
spec:
  groups:
  - name: function-materialize
    rules:
    - alert: MaterializeRolloutStalled
      expr: |
        time() - max by (instance_namespace, instance_name) (function_materialize_rollout_start_timestamp_seconds) > 2 * 3600
        and on (instance_namespace, instance_name) function_materialize_instance_phase{phase="Applying"}
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.instance_namespace }}/{{ $labels.instance_name }} has a candidate that has not caught up in two hours."
    - alert: MaterializePromotionStuck
      expr: max by (instance_namespace, instance_name) (function_materialize_instance_phase{phase="Promoting"})
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: "{{ $labels.instance_namespace }}/{{ $labels.instance_name }} has been promoting for five minutes, and may have no leader."
    - alert: MaterializeNotServing
      expr: |
        max by (instance_namespace, instance_name) (function_materialize_instance_serving) == 0
        unless on (instance_namespace, instance_name) function_materialize_instance_phase{phase="Hibernated"}
      for: 20m
      labels: {severity: critical}
      annotations:
        summary: "{{ $labels.instance_namespace }}/{{ $labels.instance_name }} is not serving."
    - alert: MaterializeBlocked
      expr: max by (instance_namespace, instance_name) (function_materialize_instance_blocked) == 1
      for: 20m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.instance_namespace }}/{{ $labels.instance_name }} needs its owner. Its Blocked condition says why."
    - alert: MaterializeLicenseExpiring
      expr: max by (instance_namespace, instance_name) (function_materialize_license_expiry_timestamp_seconds) - time() < 14 * 86400
      labels: {severity: warning}
      annotations:
        summary: "The licence key of {{ $labels.instance_namespace }}/{{ $labels.instance_name }} expires within two weeks."
    # Without this one, a function that is down would silence the rest.
    - alert: MaterializeFunctionDown
      expr: absent(function_materialize_cutover_duration_seconds_count)
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: function-materialize is not being scraped. While it is down, no instance is upgraded or repaired.
