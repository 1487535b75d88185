- repo: local
  hooks:
    # Without always_run, a commit that only deletes files would skip the hook.
    - id: handoff
      name: handoff
      entry: sh -c '@CHECK@'
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [pre-commit]
