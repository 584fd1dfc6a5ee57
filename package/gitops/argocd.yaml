# A merge patch for Argo CD's ConfigMap argocd-cm.
data:
  resource.customizations.health.materialize.cloud_Materialize: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local function holds(name)
      return conditions[name] ~= nil and conditions[name].status == "True"
    end
    local function health(verdict, source)
      return { status = verdict, message = source.message ~= "" and source.message or source.reason or "" }
    end

    local synced = conditions.Synced or { message = "Waiting for Crossplane." }
    if synced.reason == "ReconcilePaused" then
      return health("Suspended", synced)
    end
    -- An instance that awaits migration or a restore has conditions and no other status.
    if status.observedGeneration == nil and holds("Blocked") then
      return health("Degraded", conditions.Blocked)
    end
    if status.observedGeneration ~= obj.metadata.generation then
      return health("Progressing", holds("Synced") and { message = "Waiting for the function to see this spec." } or synced)
    end
    if status.phase == "Failed" then
      return health("Degraded", status)
    end
    if holds("Blocked") then
      return health("Degraded", conditions.Blocked)
    end
    if not holds("Synced") then
      return health("Progressing", synced)
    end
    if status.phase == "Applied" and holds("Uptodate") and holds("Serving") then
      local completed = {}
      for _, name in ipairs(status.completedSetup or {}) do
        completed[name] = true
      end
      for _, script in ipairs(obj.spec.setup or {}) do
        if not completed[script.name] then
          return health("Progressing", { message = "Waiting for the setup script " .. script.name .. "." })
        end
      end
      return health("Healthy", status)
    end
    local waits = { WaitingForApproval = true, WaitingForWindow = true, Suspended = true, Hibernated = true }
    if waits[status.phase] or status.phase == "ReadyToPromote" and (waits[status.reason] or status.reason == "ReadyToPromote") then
      return health("Suspended", status)
    end
    return health("Progressing", status)
