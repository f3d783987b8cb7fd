artifact_location: file:///mlruns/0
creation_time: 1798793789504
experiment_id: '0'
last_update_time: 1798793789504
lifecycle_stage: active
name: Default
workspace: default
