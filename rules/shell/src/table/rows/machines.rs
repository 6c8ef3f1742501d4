//! Containers, clusters, disks and the machine itself.

use super::Wrapping::{InContainer, InNewContainer};
use super::dangers::{APP_DATA, CLUSTER_DELETE, CONTAINER_REMOVE, CRONTAB_REMOVE, DISK_ERASE, END_EVERYTHING, MACHINE_DELETE, VOLUME_REMOVE};
use super::{Setting::*, *};

const COMPOSE: &str = "-H --host -c --context -f --file -p --project-name --profile --env-file --project-directory \
    --progress --ansi -t --timeout --rmi";
const CONTAINER: &str = "-e --env --env-file -u --user -w --workdir -H --host --context -f --file -p --project-name \
    --project-directory --profile --index -v --volume --mount --name --network --net --platform --entrypoint --publish \
    --label -m --memory --cpus -h --hostname --add-host --pull --cap-add --gpus --tmpfs --restart --shm-size -l";
pub(super) const DOWN_WITH_VOLUMES: Use = destroys("down -v|--volumes|--volume", &VOLUME_REMOVE)
    .valued(COMPOSE).spared(Spared::ByComposeProject).called("docker-compose");

const RESTARTS: Use = proves("restart|reload", &[Wrapper, Deploy]);
const SHOWS_STATUS: Use = when("status|is-active", Deed::ShowsDeploys);

const KUBERNETES: &str = "-n --namespace --context --kube-context --kubeconfig --cluster --user --as -s --server --token \
    -k --kustomize -l --selector --field-selector -o --output --grace-period --timeout --request-timeout -v";

/// A cluster on this machine is made again as a matter of course.
const fn deletes_from_cluster(forms: &'static str) -> Use {
    destroys(forms, &CLUSTER_DELETE).valued("-f --filename").spared(Spared::AsStandIn)
}

const fn wipes(forms: &'static str) -> Use {
    destroys(forms, &MACHINE_DELETE).spared(Spared::ByName)
}

pub(super) const fn clears_app(forms: &'static str) -> Use {
    destroys(forms, &APP_DATA).spared(Spared::OnEmulator)
}

const fn erases(forms: &'static str) -> Use {
    destroys(forms, &DISK_ERASE)
}

pub(super) const ROWS: &[Program] = &[
    program("docker podman nerdctl").aimed_by(&[DockerHost])
        .valued("-H --host -c --context --config -l --log-level --filter").flags("-D -d -i -t -T --rm --init --privileged")
        .does(&[
            runs_after_one("exec, container exec, compose exec|run", InContainer).valued(CONTAINER),
            runs_after_one("run", InNewContainer).valued(CONTAINER),
            when("run|create, container run|create", Deed::Names).valued("--name"),
            proves("build", &[Build]).valued("-f --file -t --tag"),
            proves("compose up, stack deploy, service update", &[Deploy]).valued(COMPOSE)
                .like(&["docker compose -f prod.yml up -d", "docker stack deploy -c prod.yml shop"]),
            proves("push", &[Release, Push]), NOTHING_ELSE, when(".. push", Deed::Sends),
            destroys("volume rm|remove, volume prune, system prune --volumes, system reset", &VOLUME_REMOVE)
                .spared(Spared::ByName)
                .like(&["docker volume rm app_pgdata", "podman volume prune -f", "docker system prune -af --volumes"])
                .unlike(&[
                    "docker rmi app:old", "docker system prune -f",
                    "docker run --rm -v data:/data alpine ls",
                ]),
            destroys("stop|kill|restart, container stop|kill|restart", &END_EVERYTHING).spared(Spared::UnlessAllListed)
                .like(&["docker stop $(docker ps -q)", "podman kill --all"])
                .unlike(&["docker stop $(docker ps -q --filter name=shop)", "docker stop postgres"]),
            destroys("compose down|stop|kill", &END_EVERYTHING).valued(COMPOSE).spared(Spared::InProject)
                .like(&["cd ../other && docker compose down"]),
            destroys("rm, container rm|remove", &CONTAINER_REMOVE).spared(Spared::AsOwn)
                .like(&["docker rm -f shop-postgres", "docker stop n8n && docker rm n8n", "docker ps -aq | xargs docker rm -f"])
                .unlike(&[
                    "docker rm -f web", "docker rm -f app-db-1", "docker rm -f $(docker compose ps -q)",
                    "docker run -d --name pg postgres && docker exec pg pg_isready; docker rm -f pg",
                ]),
            destroys("cp *.db|*.sqlite|*.sqlite3 *:* !*:/tmp/*", &dangers::REMOTE_OVERWRITE)
                .like(&["docker cp data/app.db api:/data/app.db"]).unlike(&["docker cp api:/data/app.db /tmp/app.db"]),
            halts("service scale .. *=0, service update --replicas=0, service|stack rm|remove, compose down|stop|kill, stop|kill, \
                node update --availability=drain")
                .valued("--replicas --availability -f --file")
                .like(&["docker --context prod service scale web=0", "docker compose -f compose.prod.yml down"]),
            destroys("compose rm -v|--volumes", &VOLUME_REMOVE)
                .like(&["docker compose rm -fsv db"]).unlike(&["docker compose rm -fs db"]),
            super::stores::deletes_secrets("secret rm|remove").like(&["docker secret rm db_password"]),
            wipes("machine rm|reset").like(&["podman machine reset"]),
            Use { forms: "compose down -v|--volumes|--volume", ..DOWN_WITH_VOLUMES.called("") }
                .like(&["docker --context prod compose -f stack.yml down --volumes"])
                .unlike(&["docker compose down --rmi all", "docker compose -f compose.test.yml down -v"]),
        ]),
    program("docker-compose podman-compose").aimed_by(&[DockerHost]).does(&[
        runs_after_one("exec|run", InContainer).valued(CONTAINER), proves("up", &[Deploy]).valued(COMPOSE),
        DOWN_WITH_VOLUMES.like(&["docker-compose down -v"]), halts("down|stop|kill").valued(COMPOSE).like(&["ssh prod docker-compose down"]),
        destroys("down|stop|kill", &END_EVERYTHING).valued(COMPOSE).spared(Spared::InProject).like(&["cd ../other && docker-compose stop"]),
        destroys("rm -v|--volumes", &VOLUME_REMOVE).like(&["docker-compose rm -fv"]),
    ]),
    program("kubectl oc k microk8s.kubectl").aimed_by(&[KubeContext]).role(Role::NoRunner).spelling(Spelling::Kinds)
        .synonyms("--namespace|-n")
        .valued(KUBERNETES).flags("-A -i -t -w --all --all-namespaces --wait --now --ignore-not-found")
        .does(&[
            runs_after_one("exec", InContainer).valued("-c --container --pod-running-timeout"),
            proves("apply|set|replace|patch, rollout !history|pause", &[Deploy]).valued("-f --filename")
                .like(&["kubectl --kubeconfig f apply -f k8s/", "kubectl --cache-dir c apply -f k8s/"])
                .unlike(&["kubectl apply --dry-run=server -f k8s/", "kubectl rollout history deploy/web"]),
            NOTHING_ELSE, when("get|describe", Deed::ShowsDeploys),
            super::stores::shows_secrets("get secret|secrets|secret/* -o=yaml|-o=json|-o=*.data.*|--output=yaml|--output=json, \
                config view --raw|--flatten")
                .like(&["kubectl get secret db -o yaml"]).unlike(&["kubectl get secrets", "kubectl describe secret db"]),
            when("cp", Deed::Copies).valued("-c --container"),
            halts("scale --replicas=0, drain, delete pod|pods|po -l|--selector, taint .. *:NoExecute, patch -*=*replicas*:0}*")
                .valued("--replicas -p --patch")
                .like(&["kubectl -n prod scale deploy/api --replicas 0", "kubectl --context eu-prd drain node-1",
                    "kubectl -n prod patch deploy api -p '{\"spec\": {\"replicas\": 0}}'"])
                .unlike(&["kubectl -n prod scale deploy/api --replicas 2", "kubectl -n staging scale deploy/api --replicas=0"]),
            deletes_from_cluster(
                "delete namespace|namespaces|ns|project, delete pvc|persistentvolumeclaim|persistentvolumeclaims, \
                 delete pv|persistentvolume|persistentvolumes, delete deployment|deployments|deploy, \
                 delete statefulset|statefulsets|sts, delete service|services|svc, \
                 delete -f|--filename|-k|--kustomize|--all|-A|--all-namespaces, \
                 delete * !pod|pods|po|job|jobs|replicaset|replicasets|rs|event|events, apply --prune, replace --force",
            ).like(&[
                "kubectl delete ns production", "kubectl -n shop delete pvc/data-0", "kubectl delete pod,secret -l app=web",
                "kubectl delete -f k8s/", "kubectl delete pods --all", "kubectl delete deploy web --dry-run=none",
                "kubectl --as-group admins delete ns shop",
            ]).unlike(&[
                "kubectl delete pod web-5d9 -n shop", "kubectl delete job/migrate",
                "kubectl delete ns shop --dry-run=server",
                "kubectl --context orbstack delete ns shop", "kind delete cluster",
                "kubectl auth can-i delete namespaces", "kubectl delete -h",
            ]),
        ]),
    program("helm").aimed_by(&[KubeContext]).valued(KUBERNETES).synonyms("--namespace|-n").does(&[
        proves("install|upgrade", &[Deploy]).like(&["helm upgrade web chart --version 2.1"]), NOTHING_ELSE,
        halts("upgrade --set=*replica*=0").valued("--set").like(&["helm -n prod upgrade web chart --set replicaCount=0"]),
        when("status|list|history", Deed::ShowsDeploys), when("push", Deed::Sends),
        deletes_from_cluster("uninstall|delete|del|un")
            .like(&["helm -n shop uninstall web"]).unlike(&["helm uninstall web --dry-run"]),
    ]),
    program("helmfile").valued("-e --environment -f --file -l --selector")
        .does(&[proves("apply|sync", &[Deploy]), destroys("destroy|delete", &CLUSTER_DELETE).like(&["helmfile -e prod destroy"])]),
    program("eksctl kops").does(&[destroys("delete", &CLUSTER_DELETE).like(&["eksctl delete cluster shop"])]),
    // What these delete is a stand-in on this machine.
    program("kind k3d minikube ctlptl localstack awslocal tflocal cdklocal"),
    program("microk8s k3s k0s").does(&[runs("", Wrapping::Only("kubectl helm"))]),
    program("kubeadm").does(&[destroys("reset", &CLUSTER_DELETE).like(&["kubeadm reset"])]),
    program("argocd")
        .does(&[proves("app sync", &[Deploy]), destroys("app delete", &CLUSTER_DELETE).like(&["argocd app delete shop"])]),
    program("ansible").flags("*")
        .valued("-m --module-name -a --args -i --inventory -e --extra-vars -l --limit -u --user -f --forks --become-user")
        .does(&[runs_after_one("", Wrapping::OverSsh)]),
    program("ansible-playbook").valued("-i --inventory -e --extra-vars -l --limit -t --tags -u --user")
        .dry_run("--check|-C|--syntax-check|--list-*")
        .does(&[proves("", &[Deploy])
            .like(&["ansible-playbook -i prod site.yml"]).unlike(&["ansible-playbook --check site.yml"])]),
    program("flux istioctl").does(&[destroys("uninstall, delete kustomization|ks|helmrelease|hr", &CLUSTER_DELETE)
        .like(&["flux delete kustomization shop"])]),
    program("nomad").does(&[
        halts("job stop, stop, job scale .. 0, node drain --enable").like(&["nomad job stop -namespace=prod web"]),
    ]).spelling(Spelling::SingleDash),
    program("systemctl supervisorctl").does(&[
        RESTARTS, SHOWS_STATUS,
        halts("stop, disable|mask --now").like(&["ssh prod-web systemctl stop nginx"]).unlike(&["ssh prod-web systemctl restart nginx"]),
        destroys("stop all|docker|docker.*|ssh|sshd, stop|restart gdm*|sddm|lightdm|display-manager|dbus|systemd-logind, \
            reboot|poweroff|halt|shutdown", &END_EVERYTHING).like(&["sudo systemctl restart gdm"]),
    ]),
    program("service").does(&[halts("* stop").like(&[
        "ssh prod-web service nginx stop",
        "aws ssm send-command --profile prod --instance-ids i-1 --parameters 'commands=[\"uptime\", \"service nginx stop\"]'",
        "aws --profile prod ssm send-command --instance-ids i-1 --parameters '{\"commands\": [\"service nginx stop\"]}'",
        "aws --profile prod ssm send-command --instance-ids i-1 --parameters commands='service nginx stop'",
        "az vm run-command invoke -g shop -n prod-web --command-id RunShellScript --scripts 'service nginx stop'",
    ])]),
    program("pm2").does(&[
        RESTARTS, SHOWS_STATUS,
        halts("stop|delete|del").like(&["ssh prod-web pm2 delete api"]),
        destroys("kill, stop|delete|del all", &END_EVERYTHING).like(&["pm2 delete all", "pm2 kill"]).unlike(&["pm2 delete web"]),
    ]),
    program("iptables ip6tables ufw nft").flags("-F --flush").does(&[
        locks_out("-F|--flush, -P .. DROP, reset, flush ruleset").like(&["ssh web sudo iptables -F"]).unlike(&["ssh web sudo iptables -L"]),
    ]),
    program("crontab").valued("-u").dry_run("-T|-n").starts(Starts::OutOfSight).does(&[
        destroys("-r", &CRONTAB_REMOVE).like(&["crontab -r"]).unlike(&["crontab -l"]),
        destroys("!-l|-e|-r|-V", &CRONTAB_REMOVE).spared(Spared::AfterListing)
            .like(&["echo '@daily sync' | crontab -"]).unlike(&["(crontab -l; echo '@daily sync') | crontab -"]),
    ]),

    program("virsh").valued("-c --connect").does(&[wipes("undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete")
        .like(&["virsh undefine shop --remove-all-storage"]).unlike(&["virsh shutdown shop"])]),
    program("VBoxManage vboxmanage").does(&[wipes("unregistervm|closemedium --delete|--delete-all, snapshot * delete")
        .like(&["VBoxManage unregistervm shop --delete"])]),
    program("colima limactl multipass orb orbctl tart prlctl utmctl vmrun rdctl qm pct docker-machine")
        .does(&[
            runs_after_one("exec", InContainer),
            wipes("delete|deleteVM|destroy|rm|remove|purge|factory-reset|rollback").like(&["colima delete -f"]).unlike(&["colima stop"]),
        ]),
    program("lxc incus").does(&[
        runs_after_one("exec", InContainer), wipes("delete|rm|restore, storage delete, storage volume delete").like(&["incus delete shop"]),
    ]),
    program("devcontainer").does(&[runs("exec", Wrapping::Here).valued("--workspace-folder --config")]),
    program("wsl wsl.exe").valued("-d --distribution -u --user --cd --unregister -t --terminate").flags("-?").does(&[
        runs("", Wrapping::Here).unless("-l|--list|--export|--import|--install|--set-*|--mount|-s"),
        wipes("--unregister").like(&["wsl --unregister Ubuntu"]),
        destroys("--shutdown|-t|--terminate", &END_EVERYTHING).like(&["wsl --shutdown"]),
    ]),
    program("adb").valued("-s -t -H -P").flags("-d -e").does(&[
        runs("shell", Wrapping::OverSsh),
        clears_app("uninstall !-k").like(&["adb uninstall com.example.shop"])
            .unlike(&["adb -e uninstall com.example.shop", "adb uninstall com.example.shop.test", "adb install -r shop.apk"]),
    ]),
    program("pm").valued("--user").does(&[clears_app("clear !--cache-only, uninstall !-k")
        .like(&["adb shell pm clear com.example.shop"]).unlike(&[
            "adb -s emulator-5554 shell pm clear com.example.shop", "ANDROID_SERIAL=emulator-5554 adb shell pm clear com.example.shop",
        ])]),
    program("devicectl ideviceinstaller").does(&[clears_app("device uninstall, uninstall, -U|--uninstall")
        .like(&["xcrun devicectl device uninstall app --device phone com.example.shop"])]),
    program("simctl").does(&[wipes("erase|delete all").like(&["simctl erase all"]).unlike(&["simctl delete unavailable"])]),
    program("ddev lando").does(&[
        runs("exec", InContainer).valued("-s --service -d --dir"), wipes("delete|destroy !images").like(&["ddev delete --omit-snapshot"]),
        super::languages::RUNS_PHP_TOOLS,
    ]),
    program("fastboot").does(&[wipes("erase|format, -w").like(&["fastboot erase userdata"])]),

    program("mkfs mkfs* mke2fs mkswap mkdosfs mkntfs newfs newfs* blkdiscard")
        .does(&[erases(".. /dev/* !/dev/shm/*").like(&["sudo mkfs.ext4 -F /dev/sdb1"]).unlike(&["mkfs.ext4 disk.img"])]),
    program("wipefs").dry_run("-n|--no-act")
        .does(&[erases(".. /dev/* -a|--all|-o|--offset").like(&["wipefs -a /dev/sdb"]).unlike(&["wipefs /dev/sdb"])]),
    program("fdisk sfdisk gdisk cfdisk").dry_run("-l|--list|-d|--dump|-J|--json|-s|-V|--verify|-n|--no-act")
        .does(&[erases(".. /dev/*").like(&["sfdisk /dev/sda"]).unlike(&["fdisk -l /dev/sda"])]),
    program("sgdisk").dry_run("-P")
        .does(&[erases(".. /dev/* -Z|-z|--zap*|-o|--clear|-d|--delete").like(&["sgdisk --zap-all /dev/sdb"])]),
    program("parted").does(&[erases(".. /dev/* .. mklabel|mktable|mkpart|rm|resizepart")
        .like(&["parted -s /dev/sdb mklabel gpt"]).unlike(&["parted /dev/sda print"])]),
    program("badblocks").does(&[erases(".. /dev/* -w").like(&["badblocks -w /dev/sdb"])]),
    program("cryptsetup")
        .does(&[erases(".. luksFormat|luksErase|erase .. /dev/*").like(&["cryptsetup luksFormat /dev/sdb"])]),
    program("diskutil").does(&[erases("erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, apfs delete*|erase*")
        .like(&["diskutil eraseDisk APFS Blank disk2"]).unlike(&["diskutil list"])]),
    program("zfs zpool").dry_run("-n")
        .does(&[erases("destroy, rollback, labelclear, receive|recv -F").like(&["zfs destroy -r tank/home"]).unlike(&["zfs destroy -nv tank/home"])]),
    program("rbd pvesm").does(&[erases("rm|remove|free, snap purge|rollback").like(&["rbd rm pool/disk"])]),
    program("format format.com").does(&[erases("*:|*:/").like(&["cmd /c 'format D: /q'"])]),
    program("btrfs").does(&[erases("subvolume|sub delete|del").like(&["btrfs subvolume delete /srv/data"])]),
    program("lvm").does(&[runs("", Wrapping::Here)]),
    program("hdparm").does(&[erases("--security-erase*|--trim-sector-ranges").like(&["hdparm --security-erase x /dev/sdb"])]),
    program("userdel deluser").does(&[erases("-r|--remove*").like(&["sudo userdel -r ann"])]),
    program("lvremove vgremove pvremove lvreduce").dry_run("-t|--test").does(&[erases("*").like(&["lvremove vg/data"])]),
    program("mdadm").does(&[erases("--zero-superblock").like(&["mdadm --zero-superblock /dev/sdb"])]),
    program("nvme").does(&[erases("format|sanitize").like(&["nvme format /dev/nvme0n1"])]),
];
