  + [[COUNT { (node)-[:<<type>>]->() }, COUNT { (node)<-[:<<type>>]-() }]]
