//! Backups, secret stores and keychains.

use super::dangers::{BACKUP_DELETE, SECRET_DELETE, SECRET_SHOWN};
use super::*;

pub(super) const fn deletes_backups(forms: &'static str) -> Use {
    destroys(forms, &BACKUP_DELETE)
}

pub(super) const fn deletes_secrets(forms: &'static str) -> Use {
    destroys(forms, &SECRET_DELETE).spared(Spared::ByName)
}

pub(super) const fn shows_secrets(forms: &'static str) -> Use {
    destroys(forms, &SECRET_SHOWN).spared(Spared::Unseen)
}

pub(super) const ROWS: &[Program] = &[
    program("restic rustic duplicacy proxmox-backup-client").valued("-r --repo -p --password-file").dry_run("-n").does(&[
        deletes_backups("forget, snapshot|group forget, prune, key remove, rewrite --forget")
            .like(&["restic -r /mnt/backups forget --keep-last 1 --prune"])
            .unlike(&["restic forget --keep-last 1 --dry-run", "restic snapshots"]),
    ]),
    program("borg borgmatic").dry_run("-n")
        .does(&[deletes_backups("delete|prune|rdelete|repo-delete").like(&["borg prune --keep-daily 1 /mnt/backups"])]),
    program("duplicity").does(&[deletes_backups("remove-* --force").like(&["duplicity remove-older-than 1D --force s3://b"])]),
    program("kopia").does(&[deletes_backups("snapshot|snap delete|rm|expire").like(&["kopia snapshot delete k1 --delete"])]),
    program("velero").valued("-n --namespace").aimed_by(&[Setting::KubeContext])
        .does(&[deletes_backups("backup|backups|schedule delete, delete backup|backups|schedule, uninstall")
            .like(&["velero backup delete --all"])]),
    program("pgbackrest barman duplicati-cli").does(&[deletes_backups("expire|stanza-delete|delete").like(&["pgbackrest --stanza=main expire"])]),
    program("wal-g wal-e").does(&[deletes_backups("delete --confirm").like(&["wal-g delete everything --confirm"])]),
    program("tmutil snapper").does(&[deletes_backups("delete|deletelocalsnapshots|thinlocalsnapshots|rm")
        .like(&["tmutil deletelocalsnapshots /"]).unlike(&["tmutil listlocalsnapshots /"])]),
    program("rdiff-backup").does(&[deletes_backups("--remove-older-than, remove").like(&["rdiff-backup --remove-older-than 1D /mnt/b"])]),
    program("timeshift").does(&[deletes_backups("--delete|--delete-all").like(&["timeshift --delete-all"])]),
    program("vssadmin wbadmin").does(&[deletes_backups("delete|Delete").like(&["vssadmin delete shadows /all"])]),
    program("tarsnap").does(&[deletes_backups("-d|--nuke").like(&["tarsnap -d -f monday"])]),

    program("vault bao").spelling(Spelling::SingleDash).does(&[
        deletes_secrets("kv destroy|delete, kv metadata delete, delete, secrets|auth disable, lease revoke --prefix")
            .like(&["vault kv metadata delete secret/shop", "vault secrets disable kv"]).unlike(&["vault kv list secret/"]),
        shows_secrets("kv get, read secret/*|kv/*|*/creds/*").like(&["vault kv get secret/shop", "vault kv get secret/shop | grep AWS"])
            .unlike(&[
                "vault kv metadata get secret/shop", "KEY=$(vault kv get -field=key secret/shop) ./sync",
                "vault kv get -format=json secret/shop | jq '.data.data | keys'",
                "vault kv get -field=key secret/shop | docker login --password-stdin",
            ]),
    ]),
    program("doppler infisical").does(&[
        runs("run", AFTER_DASHES),
        deletes_secrets("secrets|projects|configs|environments delete").like(&["doppler secrets delete STRIPE_KEY"]),
        shows_secrets("export, secrets get, secrets download --no-file, secrets !--only-names !set|delete|download|upload|notes|folders")
            .like(&["doppler secrets get STRIPE_KEY --plain"]).unlike(&["doppler secrets --only-names"]),
    ]),
    program("op").does(&[
        runs("run", AFTER_DASHES),
        deletes_secrets("item|vault|document delete|rm|remove").unless("--archive")
            .like(&["op item delete Stripe"]).unlike(&["op item delete Stripe --archive"]),
        shows_secrets("read !-o|--out-file, item get --reveal").like(&["op read op://shop/stripe/key"]),
    ]),
    program("bw bws").does(&[
        deletes_secrets("delete, secret|project delete").like(&["bw delete item 7 --permanent"]),
        shows_secrets("get password|item|notes, secret get|list").like(&["bw get password stripe"]),
    ]),
    program("pass gopass chamber").does(&[
        runs("exec", AFTER_DASHES),
        deletes_secrets("rm|remove|delete").like(&["pass rm -r work"]),
        shows_secrets("show|read * !-c|--clip").like(&["pass show work/stripe"]),
    ]),
    program("security").valued("-s -a -l").does(&[
        deletes_secrets("delete-*").like(&["security delete-keychain login.keychain"]),
        shows_secrets("find-*-password -w|-g, dump-keychain -d").like(&["security find-generic-password -s stripe -w"])
            .unlike(&["security find-generic-password -s stripe", "KEY=$(security find-generic-password -s stripe -w) ./sync"]),
    ]),
    program("secret-tool keyring").does(&[
        deletes_secrets("clear|del").like(&["secret-tool clear service stripe"]),
        shows_secrets("lookup|search|get").like(&["secret-tool lookup service stripe"]),
    ]),
    program("sops").does(&[
        runs_after_one("exec-env", Wrapping::Joined),
        shows_secrets("-d|--decrypt, decrypt").unless("--output|-i|--in-place").like(&["sops -d secrets.yaml"]),
    ]),
    program("ansible-vault").does(&[shows_secrets("view").like(&["ansible-vault view group_vars/all.yml"])]),
    program("cmdkey").does(&[deletes_secrets("/delete*|//delete*").like(&["cmdkey /delete:shop"])]),
    program("gpg").valued("-o --output --homedir").does(&[
        deletes_secrets("--delete-secret-*").like(&["gpg --delete-secret-keys me@example.com"]),
        shows_secrets("--export-secret-* !-o|--output").like(&["gpg --armor --export-secret-keys"]),
    ]),
];
