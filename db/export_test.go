package db

const MigrationLock = migrationLock
