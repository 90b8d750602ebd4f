"""A site and its translation deserve the same verdicts."""

import re

import pytest

from audit.checks.scoring import score
from audit.schema.profile import Profile, Reach, Sector
from tests.support.facts import a_site, results_of
from tests.support.pages import measured

# Each [[French|English]] pair is replaced with one of its halves.
FRAME = """<!doctype html><html lang="[[fr|en]]"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>{title} - Atelier Exemple</title>
<nav><a href="/">[[Accueil|Home]]</a> <a href="/[[tarifs|prices]]">[[Nos tarifs|Our prices]]</a>
<a href="/[[a-propos|about]]">[[Qui sommes-nous ?|Who we are]]</a></nav>
<main><h1>{title}</h1>{body}</main>
<footer>[[12, rue des Lilas, 69003 Lyon|12 Lilac Street, Lyon]] · 04 65 71 12 34 ·
[[Du lundi au vendredi, de 8 h à 18 h|Monday to Friday, 8am to 6pm]]
<a href="/[[mentions-legales|legal-notice]]">[[Mentions légales|Legal notice]]</a></footer>"""
PAGES = {
    "/": (
        "[[Réparation de vélos à Lyon|Bicycle repairs in Lyon]]",
        """<p>[[Nous réparons les vélos de tous les âges dans un petit atelier au bord du fleuve.
        Déposez le vôtre le matin : la plupart des travaux sont finis le soir même.|We repair
        bicycles of every age in a small workshop by the river. Leave yours in the morning: most
        jobs are done the same evening.]]
        <h2>[[Faut-il prendre rendez-vous ?|Do I need to book?]]</h2>
        <p>[[Non, sauf pour une révision complète, qui demande une demi-journée de travail.|No,
        except for a full service, which takes half a day of work.]]
        <h2>[[Le devis est-il gratuit ?|Is the quote free?]]</h2>
        <p>[[Oui, et nous ne commençons jamais sans que vous ayez accepté le prix.|Yes, and we
        never start before you have agreed to the price.]]
        <h2>[[Prêtez-vous un vélo ?|Do you lend a bicycle?]]</h2>
        <p>[[Nous en gardons 4 pour les clients qui vont au travail à vélo.|We keep 4 for the
        customers who ride to work.]]""",
    ),
    "/[[tarifs|prices]]": (
        "[[Nos tarifs|Our prices]]",
        "<ul><li>[[Crevaison : 15 €|Puncture: €15]]<li>[[Révision : 60 €|Service: €60]]</ul>",
    ),
    "/[[a-propos|about]]": (
        "[[Qui sommes-nous ?|Who we are]]",
        "<p>[[Deux mécaniciennes, installées ici depuis 2012.|Two mechanics, here since 2012.]]",
    ),
}


def results_in(half, profile):
    def translated(text):
        return re.sub(r"\[\[([^|]*)\|([^]]*)]]", lambda pair: pair[half], text)

    pages = (
        measured(translated(FRAME.format(title=title, body=body)), translated(path))
        for path, (title, body) in PAGES.items()
    )
    return results_of(a_site(*pages), profile)


@pytest.mark.parametrize("profile", [Profile(), Profile(sector=Sector.RETAIL, reach=Reach.LOCAL)])
def test_a_french_site_and_its_english_translation_score_alike(profile):
    french, english = results_in(1, profile), results_in(2, profile)
    assert abs(score(french).score - score(english).score) <= 2
    assert score(french).priorities == score(english).priorities != ()
