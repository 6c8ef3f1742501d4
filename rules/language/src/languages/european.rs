//! A word that is spelt like an English one and does another job must be listed, as Portuguese "no" is.

use super::Table;
use crate::Class::*;

/// French words that lose their vowel and join the next.
pub const ELISIONS: &str = "j l d n c s m t qu lorsqu puisqu jusqu";

pub const SPANISH: Table = &[
    (Negation, "no nunca jamás nada ningún ninguna ninguno ni sin tampoco"),
    (Refusal, "evita evitar en_vez_de en_lugar_de"),
    (
        Hedge,
        "debería deberían probablemente quizá quizás tal_vez posiblemente parece parecen creo supongo \
        podría podrían",
    ),
    (
        Modal,
        "voy vamos va_a van_a haré hará puedo puedes puede pueden debe deben debes hay_que falta faltan \
        queda quedan necesito necesitas necesita pendiente pendientes listo_para lista_para",
    ),
    (Condition, "si cuando hasta_que una_vez en_cuanto siempre_que para_que a_menos_que antes_de"),
    (
        Thought,
        "espero quieres quiero asegúrate asegurar verifica verificar comprueba comprobar confirma confirmar",
    ),
    (Report, "dice dijo dijiste según comentó"),
    (Interrogative, "qué cómo por_qué cuándo dónde cuál"),
    (Request, "por_favor ejecuta haz"),
    (Past, "he hemos ha han fue fueron hice hicimos hizo quedó quedaron"),
    (Earlier, "antes ayer anteriormente"),
    (Habit, "siempre normalmente automáticamente cada_vez"),
    (Lasting, "siempre de_ahora_en_adelante a_partir_de_ahora"),
    (Adverb, "ya ahora también aún todavía de_nuevo localmente se"),
    (Auxiliary, "es son está están sido he hemos ha han fue fueron"),
    (Definite, "el la los las este esta estos estas mi tu su"),
    (Indefinite, "un una unos unas algunos algunas cada"),
    (All, "todo toda todos todas ambos"),
    (Preposition, "a al de del en con por para sin sobre tras según"),
    (Speaker, "yo"),
    (Listener, "tú usted"),
    (And, "y e o luego"),
    (Link, "porque así_que ya_que"),
    (Turn, "pero aunque sin_embargo"),
    (Plain, "que lo"),
];

pub const PORTUGUESE: Table = &[
    (Negation, "não nao nunca jamais nada nenhum nenhuma nem sem"),
    (Refusal, "evite evitar em_vez_de"),
    (
        Hedge,
        "deveria deveriam deve devem provavelmente talvez possivelmente parece parecem acho acredito poderia",
    ),
    (
        Modal,
        "vou vamos vai vão farei será serão posso pode podem precisa precisam preciso falta faltam pendente \
        pendentes pronto_para pronta_para",
    ),
    (Condition, "se quando caso até_que assim_que desde_que para_que a_menos_que antes_de depois_que"),
    (
        Thought,
        "espero quer quero garanta garantir certifique-se verifique verificar confira confirme confirmar",
    ),
    (Report, "diz disse segundo comentou"),
    (Interrogative, "como por_que onde qual"),
    (Request, "por_favor rode faça"),
    (Past, "foi foram fiz fizemos fez ficou ficaram"),
    (Earlier, "antes ontem anteriormente"),
    (Habit, "sempre normalmente automaticamente toda_vez"),
    (Lasting, "sempre de_agora_em_diante a_partir_de_agora"),
    (Adverb, "já agora também ainda novamente localmente"),
    (Auxiliary, "é são está estão sido tem foi foram"),
    (Definite, "o a os as este esta esse essa meu seu sua"),
    (Indefinite, "um uma alguns algumas cada"),
    (All, "tudo todo toda todos todas ambos"),
    (Preposition, "de do da dos das em no na nos nas ao com por pelo pela para sem sobre após segundo"),
    (Speaker, "eu"),
    (Listener, "você"),
    (And, "e ou depois"),
    (Link, "porque pois então"),
    (Turn, "mas porém embora"),
    (Plain, "que"),
];

pub const GERMAN: Table = &[
    (Negation, "nicht nie niemals nichts kein keine keinen keiner keinem weder ohne nein"),
    (Refusal, "vermeide statt anstatt"),
    (
        Hedge,
        "sollte sollten dürfte dürften müsste müssten könnte wahrscheinlich vermutlich vielleicht scheint \
        scheinen glaube",
    ),
    (Modal, "werde wird werden will kann kannst können muss musst müssen soll würde ausstehend bereit"),
    (Condition, "wenn falls sobald bis ob sofern bevor"),
    (Thought, "hoffe möchtest willst sicherstellen stelle prüfe prüfen"),
    (Report, "sagt sagte schreibt laut"),
    (Interrogative, "was wie warum wann wo welche"),
    (Request, "bitte führe"),
    (Past, "habe haben hat wurde wurden worden war waren"),
    (Earlier, "vorher zuvor früher gestern"),
    (Habit, "immer normalerweise automatisch jedes_mal"),
    (Lasting, "immer ab_jetzt ab_sofort künftig in_zukunft"),
    (Adverb, "jetzt nun auch schon bereits noch wieder weiterhin lokal mehr also immer_noch"),
    (Auxiliary, "ist sind habe haben hat wurde wurden war waren"),
    (Definite, "der die das den dem des dieser diese dein deine"),
    (Indefinite, "ein eine einen einem einige jeder jede"),
    (All, "alle allen alles sämtliche beide"),
    (Preposition, "in im an auf aus mit nach von vom zu zum zur für bei als ohne laut"),
    (Speaker, "ich wir"),
    (Listener, "du"),
    (And, "und oder dann sowie"),
    (Link, "weil da denn daher deshalb"),
    (Turn, "aber jedoch allerdings obwohl"),
    (Plain, "dass es"),
];

pub const FRENCH: Table = &[
    (Negation, "ne n pas jamais rien aucun aucune ni sans non"),
    (Refusal, "évite éviter au_lieu_de"),
    (Hedge, "devrait devraient probablement peut-être sans_doute semble semblent pense crois pourrait"),
    (
        Modal,
        "vais va vont allons ferai sera seront peux peut pouvez doit doivent dois faut reste_à prêt_à \
        prête_à en_attente",
    ),
    (Condition, "si quand lorsque lorsqu dès_que une_fois pour_que à_condition avant_de tant_que"),
    (
        Thought,
        "espère veux voulez veux-tu voulez-vous assure-toi assurez-vous vérifie vérifiez vérifier confirmer",
    ),
    (Report, "dit selon"),
    (Question, "est-ce"),
    (Interrogative, "quoi pourquoi où quel quelle"),
    (Request, "veuillez merci_de stp svp lancez"),
    (Past, "ai avons a ont été"),
    (Earlier, "auparavant hier précédemment"),
    (Habit, "normalement automatiquement chaque_fois"),
    (Lasting, "toujours dorénavant à_l_avenir"),
    (Adverb, "maintenant désormais aussi déjà encore toujours bien localement plus"),
    (Auxiliary, "est sont ai avons a ont été"),
    (Definite, "le la les l ce cette ces mon ton votre"),
    (Indefinite, "un une des certains quelques chaque"),
    (All, "tout toute tous toutes"),
    (Preposition, "à au aux de du d en dans sur avec par pour sans vers après selon"),
    (Speaker, "je j nous"),
    (Listener, "tu vous"),
    (And, "et ou puis"),
    (Link, "car donc parce_que"),
    (Turn, "mais cependant toutefois"),
    (Plain, "que qu il"),
];
