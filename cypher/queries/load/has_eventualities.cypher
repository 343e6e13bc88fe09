RETURN EXISTS { (:Eventuality) } OR EXISTS { (:AsergraphRetired) }
