import { dropsData, isForTests } from "./databases.ts";
import type { Call } from "./program.ts";

/** The tasks that drop a database, by the programs that have them. */
const TASKS: [program: RegExp, task: RegExp][] = [
  [/^(rails|rake|sequelize(-cli)?)$/, / db:(drop|reset|purge|truncate_all|migrate:(reset|undo:all))(:\w+)? /],
  [/^(npm|pnpm|yarn|bun|make|just|task|turbo|composer)$/, / (db[:-](drop|reset)|(drop|reset)-db) /],
  [/^prisma$/, / migrate reset | --force-reset /],
  [/^(manage\.py|django(-admin)?)$/, /^ (flush|reset_db|reset_schema|migrate \w+ zero) /],
  [/^(artisan|sail|ace)$/, / (migrat(e|ion):(fresh|reset|refresh)|db:wipe) /],
  [/^(console|symfony|typeorm.*|mikro-orm.*)$/, / (doctrine:)?(database|schema|migration):(drop|fresh) /],
  [/^mix$/, / ecto\.(drop|reset) /],
  [/^(mvnw?|gradlew?|sbt)$/, /[ :](flyway:?clean|(liquibase:?)?dropAll) /i],
  [/^(flyway|liquibase|dbmate|atlas|migrate|mysqladmin|mariadb-admin)$/, / (clean|drop|drop-?all|down -all) /i],
  [/^(alembic|flask|knex|goose)$/, / (downgrade base|migrate:rollback --all|reset) /],
  [
    /^(dotnet|sqlx|diesel|supabase|turso|wrangler|pscale|neonctl|doctl|fly(ctl)?|wp)$/,
    / (databases?|db|d1) (drop|reset|destroy|delete) /,
  ],
  [/^(heroku|drush|firebase)$/, / (pg:reset|sql[:-]drop|firestore:databases:delete|--all-collections) /],
  [/^bq$/, /^ rm (-\w+ )*-(r|d|rf) /],
  [/^aws$/, / (rds delete-db-(instance|cluster)|dynamodb delete-table) /],
  [/^(gcloud|az)$/, / (sql|postgres|mysql|spanner|firestore|cosmosdb) (\S+ ){1,2}delete /],
];

const HARMLESS =
  /^ help | (--help|--dry-run|(-e|--env(ironment)?)[= ]test(ing)?|--settings[= ]\S*[._]test\w*|RAILS_ENV=test) /;

/** Denies a framework's or a cloud's command for dropping a database, unless it is for the tests' database. */
export function noteDatabaseTask({ name, args, shell }: Call): void {
  const pattern = TASKS.find(([program]) => program.test(name))?.[1];
  if (!pattern || isForTests(shell)) return;
  // An argument with a space in it is prose, and Mix puts commas between its tasks.
  const line = ` ${args.filter((arg) => !/\s/.test(arg)).join(" ").replaceAll(", ", " ")} `;
  const task = pattern.exec(line)?.[0];
  if (task && !HARMLESS.test(line)) dropsData(shell, `${name} ${task.slice(1).trimEnd()}`);
}
