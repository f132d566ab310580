// One line for each extractor. extractors.hpp has the signatures.

// Of what a person said. The first of these to take a clause has it.
GITMEM_CLAUSE_EXTRACTOR(withdrawal_in)
GITMEM_CLAUSE_EXTRACTOR(task_in)
GITMEM_CLAUSE_EXTRACTOR(decision_in)
GITMEM_CLAUSE_EXTRACTOR(firm_rule_in)
GITMEM_CLAUSE_EXTRACTOR(environment_in)
GITMEM_CLAUSE_EXTRACTOR(implied_rule_in)

// Of what an agent did and wrote.
GITMEM_STORY_EXTRACTOR(fixes_in)
GITMEM_STORY_EXTRACTOR(commands_in)
GITMEM_STORY_EXTRACTOR(code_facts_in)
GITMEM_STORY_EXTRACTOR(root_causes_in)
GITMEM_STORY_EXTRACTOR(places_in)
GITMEM_STORY_EXTRACTOR(deliberate_choices_in)
GITMEM_STORY_EXTRACTOR(open_work_in)
GITMEM_STORY_EXTRACTOR(finished_work_in)

#undef GITMEM_CLAUSE_EXTRACTOR
#undef GITMEM_STORY_EXTRACTOR
