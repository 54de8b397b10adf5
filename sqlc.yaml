version: "2"
overrides:
  go:
    overrides:
      - { db_type: timestamptz, go_type: time.Time }
      - { db_type: pg_catalog.timestamptz, go_type: time.Time }
      - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
      - { db_type: pg_catalog.timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
      - { db_type: pg_catalog.int4, go_type: int }
      - { db_type: pg_catalog.int2, go_type: int }
      - { db_type: integer, go_type: int }
      - { db_type: int, go_type: int }
      - { column: items.body, go_type: string }
      - { column: items.note, go_type: string }
      - { column: items.result, go_type: string }
sql:
  - &package
    engine: postgresql
    schema: migrations
    queries: db/authdb
    gen:
      go: &go
        out: db/authdb
        sql_package: pgx/v5
        omit_unused_structs: true
        query_parameter_limit: 4
        emit_pointers_for_null_types: true
  - { <<: *package, queries: db/ledgerdb, gen: { go: { <<: *go, out: db/ledgerdb } } }
  - { <<: *package, queries: db/inboxdb, gen: { go: { <<: *go, out: db/inboxdb } } }
  - { <<: *package, queries: db/queuedb, gen: { go: { <<: *go, out: db/queuedb } } }
  - { <<: *package, queries: db/projectdb, gen: { go: { <<: *go, out: db/projectdb } } }
  - { <<: *package, queries: db/streamdb, gen: { go: { <<: *go, out: db/streamdb } } }
  - { <<: *package, queries: db/briefdb, gen: { go: { <<: *go, out: db/briefdb } } }
  - { <<: *package, queries: db/checkpointdb, gen: { go: { <<: *go, out: db/checkpointdb } } }
  - { <<: *package, queries: db/erranddb, gen: { go: { <<: *go, out: db/erranddb } } }
  - { <<: *package, queries: db/filedb, gen: { go: { <<: *go, out: db/filedb } } }
  - { <<: *package, queries: db/fleetdb, gen: { go: { <<: *go, out: db/fleetdb } } }
  - { <<: *package, queries: db/permissiondb, gen: { go: { <<: *go, out: db/permissiondb } } }
  - { <<: *package, queries: db/redactdb, gen: { go: { <<: *go, out: db/redactdb } } }
  - { <<: *package, queries: db/reviewdb, gen: { go: { <<: *go, out: db/reviewdb } } }
  - { <<: *package, queries: db/searchdb, gen: { go: { <<: *go, out: db/searchdb } } }
  - { <<: *package, queries: db/settingsdb, gen: { go: { <<: *go, out: db/settingsdb } } }
  - { <<: *package, queries: db/agentdb, gen: { go: { <<: *go, out: db/agentdb } } }
  - { <<: *package, queries: db/scheduledb, gen: { go: { <<: *go, out: db/scheduledb } } }
  - { <<: *package, queries: db/workflowdb, gen: { go: { <<: *go, out: db/workflowdb } } }
  - { <<: *package, queries: db/digestdb, gen: { go: { <<: *go, out: db/digestdb } } }
  - { <<: *package, queries: db/notifydb, gen: { go: { <<: *go, out: db/notifydb } } }
  - { <<: *package, queries: db/vaultdb, gen: { go: { <<: *go, out: db/vaultdb } } }
  - { <<: *package, queries: db/hookdb, gen: { go: { <<: *go, out: db/hookdb } } }
  - { <<: *package, queries: db/memorydb, gen: { go: { <<: *go, out: db/memorydb } } }
  - { <<: *package, queries: db/kitdb, gen: { go: { <<: *go, out: db/kitdb } } }
  - { <<: *package, queries: db/terminaldb, gen: { go: { <<: *go, out: db/terminaldb } } }
  - { <<: *package, queries: db/opsdb, gen: { go: { <<: *go, out: db/opsdb } } }
  - { <<: *package, queries: db/agreeddb, gen: { go: { <<: *go, out: db/agreeddb } } }
