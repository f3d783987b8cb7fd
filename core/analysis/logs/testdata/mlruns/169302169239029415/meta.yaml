artifact_location: file:///mlruns/169302169239029415
creation_time: 1798793789532
experiment_id: '169302169239029415'
last_update_time: 1798793789532
lifecycle_stage: active
name: cartpole
workspace: default
