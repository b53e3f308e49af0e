<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/"><total xmlns="urn:report"><xsl:value-of select="/reading"/></total></xsl:template>
</xsl:stylesheet>
