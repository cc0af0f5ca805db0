"""A Heritrix job with the stock rules, each below a comment."""

PACKAGE = "org.archive.modules.deciderules"
SEEDS = ["https://a.org/", "https://b.org/docs/", "c.org"]
STOCK = f"""
<!-- Reject all -->
<bean class="{PACKAGE}.RejectDecideRule"/>
<bean class="{PACKAGE}.surt.SurtPrefixedDecideRule"/>
<!-- Not too far -->
<bean class="{PACKAGE}.TooManyHopsDecideRule"><!-- <property name="maxHops" value="9"/> --></bean>
<!-- Retired -->
<!-- <bean class="{PACKAGE}.MatchesRegexDecideRule"/> -->
<!-- No loops -->
<bean class="{PACKAGE}.PathologicalPathDecideRule"/>
<!-- Always accept prerequisites -->
<bean class="{PACKAGE}.PrerequisiteAcceptDecideRule"/>
<bean class="{PACKAGE}.TooManyPathSegmentsDecideRule"/>
<!-- Known schemes only -->
<bean class="{PACKAGE}.SchemeNotInSetDecideRule"/>
"""


def job_text(seeds=SEEDS, rules=STOCK):
    lines = "\n".join(seeds)
    return f"""<beans>
<bean id="seeds" class="org.archive.modules.seeds.TextSeedModule"><property name="textSource">
<bean class="org.archive.spring.ConfigString"><property name="value"><value>
{lines}
</value></property></bean></property></bean>
<bean id="scope" class="{PACKAGE}.DecideRuleSequence"><property name="rules"><list>
{rules}</list></property></bean></beans>"""
